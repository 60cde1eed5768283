// Talking to kb, and saying so when it does not answer.

const banner = document.getElementById("offline");
const toast = document.getElementById("toast");
let toastTimer;

// The response, or null if kb is gone or no longer knows this browser.
export async function request(address, options) {
  const response = await fetch(address, options).catch(() => null);
  const trouble = !response
    ? "kb serve is not answering, so nothing can be saved. What you typed is kept."
    : response.status === 401
      ? "Open the address that kb serve printed, then come back. What you typed is kept."
      : "";
  if (banner.textContent !== trouble) banner.textContent = trouble;
  banner.hidden = !trouble;
  return trouble ? null : response;
}

// Posts the fields. Gives `{html}`, or the JSON of `Visit.done`; nothing after a failure.
export async function post(address, fields) {
  const response = await request(address, { method: "POST", body: fields });
  if (!response) return say("That was not saved. Try again when kb is back.", { failed: true });
  const type = response.headers.get("content-type");
  const reply = type.includes("json") ? await response.json() : { html: await response.text() };
  if (response.ok && toast.className) say(""); // an earlier failure is over
  if (response.ok) return reply;
  say(reply.error ?? "That failed. The terminal that runs kb says why.", { failed: true });
}

// A passing message, perhaps with one button.
export function say(text, { failed = false, label, action } = {}) {
  clearTimeout(toastTimer);
  // What lies outside an open dialog can be neither seen nor heard.
  const holder = document.querySelector("dialog[open]") ?? document.body;
  if (toast.parentNode !== holder) holder.append(toast);
  toast.className = failed ? "failed" : "";
  toast.replaceChildren(...(text ? [text] : []));
  if (action) {
    const button = Object.assign(document.createElement("button"), { textContent: label });
    button.type = "button";
    button.onclick = () => (say(""), action());
    toast.append(button);
  }
  toastTimer = setTimeout(() => toast.replaceChildren(), failed || action ? 10000 : 3500);
}
