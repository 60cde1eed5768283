// Pictures that are pasted, dropped or chosen while writing.

import { post } from "./server.js";

const LONGEST_SIDE = 2000;
let writing; // the field that had the focus last

// A photograph at a size worth keeping, and without the place where it was taken.
export async function shrunk(file) {
  const picture = file.type === "image/jpeg" && (await createImageBitmap(file).catch(() => null));
  if (!picture) return file;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
  const canvas = new OffscreenCanvas(picture.width * scale, picture.height * scale);
  canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
  return new File([await canvas.convertToBlob({ type: file.type, quality: 0.88 })], file.name);
}

async function insert(field, files) {
  const fields = new FormData();
  fields.set("path", field.form.elements.path?.value ?? "");
  for (const file of files) fields.append("picture", await shrunk(file));
  const reply = await post("/media", fields);
  if (!reply) return;
  field.focus();
  field.setRangeText(reply.markdown, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

for (const kind of ["paste", "drop"]) {
  document.addEventListener(kind, (event) => {
    const { files, types } = event.clipboardData ?? event.dataTransfer;
    // A word processor offers a picture of the text that was copied, too.
    const isText = types.includes("text/plain") && types.includes("text/html");
    if (!event.target.matches?.("textarea") || !files.length || isText) return;
    event.preventDefault();
    insert(event.target, [...files]);
  });
}

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("textarea")) writing = target;
});
document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-picture]")) return;
  const field = writing?.form === target.form ? writing : target.form.querySelector("textarea");
  insert(field, [...target.files]);
  target.value = "";
});
