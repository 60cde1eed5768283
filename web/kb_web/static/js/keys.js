// A key presses the element that has it as its `data-key`.

import { pending } from "./forms.js";

const OPENS = { "/": "finder", "?": "keys" };

export function openDialog(id) {
  const dialog = document.getElementById(id);
  if (dialog.open) return;
  dialog.showModal();
  dialog.dispatchEvent(new Event("opened"));
}

function target(key) {
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const wanted = (element) => element.dataset.key === key && element.checkVisibility();
  return [...scope.querySelectorAll("[data-key]")].find(wanted);
}

document.addEventListener("keydown", async (event) => {
  const { key, target: field } = event;
  if (event.isComposing || event.defaultPrevented) return;
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    const saves = ["Enter", "s"].includes(key) && field.form?.matches("[data-keep], dialog *");
    if (saves) field.form.requestSubmit();
    if (key === "k") openDialog("finder");
    if (saves || key === "k") event.preventDefault();
    return;
  }
  if (field.matches("textarea, input:not([type=checkbox], [type=file])")) {
    if (key === "Escape" && !field.closest("dialog")) document.getElementById("view").focus();
    if (!("keysWhileEmpty" in field.dataset) || field.value) return;
  }
  if (event.altKey && !event.ctrlKey) return; // with both, it is AltGr
  if (key === " " && field.matches("button, summary, input[type], audio")) return;
  if (OPENS[key]) {
    event.preventDefault();
    return openDialog(OPENS[key]);
  }
  if (target(key)) event.preventDefault();
  if (event.repeat) return;
  // A key that is typed ahead is meant for the next screen, so each waits its turn.
  for (let awaited; awaited !== pending; ) await (awaited = pending);
  const element = target(key);
  if (element?.matches("input, textarea")) element.focus();
  else element?.click();
});
