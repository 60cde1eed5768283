// Putting the server's HTML on the page, and keeping it up to date.

import { request } from "./server.js";

const view = document.getElementById("view");
const hooks = [];
// A page that must not be drawn again, as the reader, marks the one part that may be.
const livePart = (page) => page.querySelector("[data-live]") ?? page.getElementById("view");
let shown = livePart(document).innerHTML; // as the server sent it
let changes = 0;

export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// Calls `hook` with each part of the page that is shown from now on.
export function onShow(hook) {
  hooks.push(hook);
}

export function prepare(part, { focus = true } = {}) {
  for (const formula of part.querySelectorAll(".math:not(:has(.katex))")) {
    const displayMode = formula.classList.contains("display");
    const options = { displayMode, throwOnError: false, strict: "ignore", maxSize: 30 };
    katex.render(formula.textContent, formula, options);
  }
  part.querySelectorAll("[data-load]").forEach(load);
  const address = part.querySelector("[data-address]")?.dataset.address;
  if (address) history.replaceState(null, "", address);
  if (focus) part.querySelector("[data-focus]")?.focus({ preventScroll: true });
  for (const hook of hooks) hook(part, focus);
}

export function fill(part, html, options) {
  part.innerHTML = html;
  prepare(part, options);
}

// Shows a page that the server sent. A `quiet` change leaves the reader where they are.
export function show(html, { quiet = false } = {}) {
  const page = parse(html);
  const [part, fresh] = [livePart(document), livePart(page).innerHTML];
  if (quiet && fresh === shown) return view.querySelectorAll("[data-load]").forEach(load);
  const stops = () => [...part.querySelectorAll("a, button, input, summary, [tabindex]")];
  const stop = stops().indexOf(document.activeElement);
  const scrolled = part.querySelector("[data-scrolls]")?.scrollTop;
  changes += 1;
  document.title = page.title;
  fill(part, (shown = fresh), { focus: !quiet });
  if (quiet) part.querySelector("[data-scrolls]")?.scrollTo(0, scrolled);
  if (document.activeElement === document.body) stops()[stop]?.focus({ preventScroll: true });
}

// Fetches this page again. Unasked, it gives way to whatever the user is doing, and returns false.
export async function refresh({ quiet = false } = {}) {
  const before = changes;
  const busy = () => view.querySelector("[data-edited], [aria-busy], .run, .report");
  if (quiet && busy()) return false;
  const html = await (await request(location.href))?.text();
  if (!html || (quiet && (busy() || changes !== before))) return false;
  show(html, { quiet });
  return true;
}

async function load(part) {
  if (part.loading) return; // slow replies would take all of the browser's connections
  part.loading = true;
  const response = await request(part.dataset.load);
  part.loading = false;
  const html = response?.ok ? await response.text() : part.loaded;
  if (html !== part.loaded) fill(part, (part.loaded = html), { focus: false });
}

// Asks each second whether the library has changed. A held connection for each tab would use up
// the six that a browser allows.
export async function followChanges(version) {
  if (!document.hidden) {
    const now = await (await request("/version"))?.text();
    if (now && now !== version && (await refresh({ quiet: true }))) version = now;
  }
  setTimeout(followChanges, 1000, version);
}
