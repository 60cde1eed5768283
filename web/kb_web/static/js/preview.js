// The preview beside a form with `data-preview`.

import { request } from "./server.js";
import { fill, onShow } from "./view.js";

let asked = 0;
let timer;

async function preview(form) {
  const turn = ++asked;
  const response = await request("/preview", { method: "POST", body: new FormData(form) });
  const html = response?.ok && (await response.text());
  if (html && turn === asked) fill(form.querySelector("#preview"), html, { focus: false });
}

onShow((part) => {
  const form = part.querySelector("form[data-preview]");
  if (!form) return;
  preview(form);
  for (const version of form.querySelectorAll(".conflict pre")) {
    const first = version.querySelector("ins");
    if (first) version.scrollTop = first.offsetTop - version.offsetTop - 40;
  }
  const text = form.elements.text; // a picture or a thought is most often added at the end
  text?.setSelectionRange(text.value.length, text.value.length);
});

document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.dataset.preview) return;
  clearTimeout(timer);
  timer = setTimeout(preview, 80, form);
});
