// The map keeps its state after the # of its own address. This page's address follows it.

import { openDialog } from "./keys.js";

const frame = document.querySelector("iframe");
frame.src = frame.dataset.source + location.hash;
frame.addEventListener("load", () => {
  const map = frame.contentWindow;
  map.focus();
  map.addEventListener("keydown", (event) => {
    const slash = event.key === "/" && !event.defaultPrevented && !event.target.matches("input");
    if (!slash && !(event.key === "k" && (event.ctrlKey || event.metaKey))) return;
    event.preventDefault();
    openDialog("finder");
  });
  // No event says that a page has called pushState.
  setInterval(() => {
    const here = location.pathname + location.search;
    if (location.hash !== map.location.hash) history.replaceState(null, "", here + map.location.hash);
  }, 200);
});
