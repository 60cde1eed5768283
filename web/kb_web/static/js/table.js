// The table: its list of lists, and choosing rows.

import { onShow } from "./view.js";

onShow((part) => {
  const current = part.querySelector(".filters [aria-current]"); // on a phone, that row scrolls
  current?.parentNode.scrollTo(current.offsetLeft - innerWidth / 2, 0);
});

document.addEventListener("change", ({ target }) => {
  const form = target.closest("form.table");
  if (!form || target.type !== "checkbox") return;
  const boxes = [...form.querySelectorAll("[name=id]")];
  if (target.matches("[data-choose-all]")) boxes.forEach((box) => (box.checked = target.checked));
  const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
  form.toggleAttribute("data-edited", chosen.length > 0);
  form.querySelector("[data-chosen]").textContent = `${chosen.length} chosen`;
  const merge = form.querySelector("[value=merge]");
  if (!merge) return;
  merge.hidden = chosen.length !== 2;
  merge.dataset.confirm = `Merge ${chosen[1]} into ${chosen[0]}? Notes, links and history are joined.`;
});
