// Search as one types.

import { request } from "./server.js";
import { fill } from "./view.js";

const finder = document.getElementById("finder");
const field = finder.querySelector("input");
const list = document.getElementById("hits");
const options = () => [...list.querySelectorAll("[role=option]")];
let listed; // the text that the list is for
let searching = null;

function choose(option) {
  for (const each of options()) each.ariaSelected = each === option;
  field.setAttribute("aria-activedescendant", option?.id ?? "");
  option?.scrollIntoView({ block: "nearest" });
}

// One request at a time, until the list has caught up with the typing.
async function catchUp() {
  while (listed !== field.value) {
    listed = field.value;
    const response = await request(`/hits?${new URLSearchParams({ q: listed })}`);
    fill(list, response?.ok ? await response.text() : "", { focus: false });
    choose(options()[0]);
  }
}

function search() {
  return (searching ??= catchUp().finally(() => (searching = null)));
}

finder.addEventListener("opened", () => {
  field.select();
  listed = null;
  search();
});
field.addEventListener("input", search);
field.addEventListener("keydown", async (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
  if (step === undefined || event.isComposing) return;
  event.preventDefault();
  await search();
  const at = options().findIndex((option) => option.ariaSelected === "true");
  if (step) choose(options().at((at + step) % options().length));
  else options()[at]?.click();
});
addEventListener("pagehide", () => finder.close());
