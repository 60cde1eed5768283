// Every form that writes is sent from here, so that a failure leaves the page as it is.

import { forgetDraft } from "./drafts.js";
import { shrunk } from "./pictures.js";
import { post, request, say } from "./server.js";
import { fill, parse, refresh, show } from "./view.js";

const panel = document.getElementById("panel");
export let pending = Promise.resolve(); // keys that are typed ahead wait for it

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  const question = event.submitter?.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return;
  form.ariaBusy = "true";
  const sent = send(form, event.submitter).finally(() => (form.ariaBusy = null));
  if (!form.dataset.into) pending = sent;
});

async function deliver(form, button) {
  const fields = new FormData(form, button);
  if (fields.get("photo")?.size) fields.set("photo", await shrunk(fields.get("photo")));
  // Sent again unchanged after no reply, it has the same number, and the server does it once.
  form.once ??= crypto.getRandomValues(new BigUint64Array(2)).join("");
  fields.set("once", `${form.once} ${button?.value}`);
  const reply = await post(form.getAttribute("action"), fields);
  if (document.getElementById("offline").hidden) form.once = null;
  for (const chooser of form.querySelectorAll("[data-submit]")) chooser.value = "";
  return reply;
}

// A grade takes the card away, so an answer that was typed for it is saved first.
async function savedTypedAnswer() {
  const form = document.querySelector(".answer-form[data-edited]");
  if (!form?.elements.answer.value.trim()) return true;
  const reply = await deliver(form);
  if (reply) forgetDraft(form);
  return Boolean(reply);
}

async function send(form, button) {
  if (form.id === "turn" && !(await savedTypedAnswer())) return;
  const into = document.getElementById(form.dataset.into);
  into?.setAttribute("aria-busy", "true");
  into?.scrollIntoView({ block: "nearest" });
  const reply = await deliver(form, button);
  into?.removeAttribute("aria-busy");
  if (!reply) return;
  if (!reply.html) return finish(form, reply);
  if (into) {
    fill(into, reply.html);
    await Promise.allSettled([...into.querySelectorAll("img")].map((plot) => plot.decode()));
    into.scrollIntoView({ block: "nearest" });
  } else if (panel.contains(form)) showPanel(reply.html);
  else show(reply.html);
}

async function finish(form, reply) {
  forgetDraft(form);
  const dialog = form.closest("dialog");
  form.dispatchEvent(new Event("sent"));
  dialog?.close();
  if (reply.go && !dialog) {
    sessionStorage.said = reply.say;
    // Back should not lead into an editor that is done with.
    return form.matches(".editor") ? location.replace(reply.go) : location.assign(reply.go);
  }
  await refresh();
  report(reply);
}

function report({ say: text, undo }) {
  async function takeBack() {
    const reply = await post(undo[0], new URLSearchParams(undo[1]));
    if (reply) refresh().then(() => say(reply.say));
  }
  say(text, undo?.length ? { label: "Undo", action: takeBack } : {});
}

function showPanel(html) {
  if (!panel.open) panel.showModal();
  fill(panel, parse(html).getElementById("view").innerHTML);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-panel]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  pending = request(link.href).then(async (page) => page && showPanel(await page.text()));
});

document.addEventListener("input", ({ target }) => {
  if (target.form) target.form.once = null;
});
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit]")) target.form.requestSubmit();
});
