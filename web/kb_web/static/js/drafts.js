// What is typed into a form with `data-keep` stays in the browser until it is saved.

import { say } from "./server.js";
import { onShow } from "./view.js";

const key = (form) => `draft ${document.documentElement.dataset.library} ${form.dataset.keep}`;
const typed = (form) => [...form.querySelectorAll("textarea, input[name]:not([type])")];
const kept = (form) => [...typed(form), ...form.querySelectorAll("[data-kept]")];
const values = (form) => Object.fromEntries(kept(form).map((field) => [field.name, field.value]));

export function forgetDraft(form) {
  localStorage.removeItem(key(form));
  delete form.dataset.edited;
}

function setValues(form, given) {
  for (const field of kept(form)) field.value = given[field.name] ?? "";
  typed(form)[0].dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.matches("[data-keep], #turn")) return;
  if (typed(form).every((field) => field.value === field.defaultValue)) return forgetDraft(form);
  form.dataset.edited = "";
  if (form.dataset.keep) localStorage[key(form)] = JSON.stringify(values(form));
});

onShow((part) => {
  for (const form of part.querySelectorAll("form[data-keep]:not([data-edited])")) {
    if (!localStorage[key(form)]) continue;
    const stored = values(form);
    setValues(form, JSON.parse(localStorage[key(form)]));
    if (!("edited" in form.dataset)) setValues(form, stored); // it was saved after all
    else say("This is your unsaved draft.", { label: "Discard", action: () => setValues(form, stored) });
  }
});
