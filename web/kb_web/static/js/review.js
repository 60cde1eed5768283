// What a review does as each side of a card appears.

import { onShow } from "./view.js";

const DOUBLE_TAP = 300; // ms

onShow((part, asked) => {
  const controls = part.querySelector(".controls");
  if (!controls || !asked) return;
  // The next buttons appear under the thumb, where the second of two taps would land.
  controls.classList.add("settling");
  setTimeout(() => controls.classList.remove("settling"), DOUBLE_TAP);
  const side = part.querySelector(".card section[data-focus]");
  side?.querySelector("audio")?.play().catch(() => {}); // a browser may want a tap first
  const stage = part.querySelector(".stage");
  if (side?.matches(".answer") && side.offsetTop > stage.clientHeight * 0.6) {
    stage.scrollTop = side.offsetTop - stage.clientHeight * 0.3;
  }
});
