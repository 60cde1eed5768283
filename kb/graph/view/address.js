// All that the page shows is written after the # of its address, so Back, Forward, a reload and a
// bookmark restore the controls and the picture together.

const DEFAULTS = { node: "", q: "", tag: "", hide: "author", view: "" };

function readAddress() {
  return { ...DEFAULTS, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
}

// Returns whether the address changed. A new entry remembers which node it was reached from, and
// the one that it leaves how far its panel was scrolled.
function writeAddress(changes, { replace, scrolled }) {
  const before = readAddress();
  const after = { ...before, ...changes };
  if (Object.keys(DEFAULTS).every((name) => before[name] === after[name])) return false;
  const hash = `#${new URLSearchParams(Object.keys(DEFAULTS)
    .filter((name) => after[name] !== DEFAULTS[name]).map((name) => [name, after[name]]))}`;
  if (replace) history.replaceState({ from: history.state?.from }, "", hash);
  else {
    history.replaceState({ ...history.state, scrolled }, "");
    history.pushState({ from: before.node === after.node ? "" : before.node }, "", hash);
  }
  return true;
}
