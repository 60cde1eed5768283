// The map keeps its state after the # of its own address. This page's address follows it.

const frame = document.querySelector("iframe");
frame.src = frame.dataset.source + location.hash;
frame.addEventListener("load", () => {
  const map = frame.contentWindow;
  map.focus();
  // No event says that a page has called pushState.
  setInterval(() => {
    const here = location.pathname + location.search;
    if (location.hash !== map.location.hash) history.replaceState(null, "", here + map.location.hash);
  }, 200);
});
