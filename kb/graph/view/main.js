// The controls. Each one changes the address, and `show` makes the page agree with that.

const KINDS = ["source", "card", "method", "concept", "tag", "author"];
const INFERRED = "inferred edges";  // hidden and shown as a type is
const [panel, searchBox, tagBox, typesBox, statusBox, unfold] =
  ["panel", "search", "tag", "types", "status", "unfold"].map((id) => document.getElementById(id));
// The frame in which `kb serve` shows this page. It gives the theme, and the address of its items.
const host = window.frameElement;
let laidOutFor = null;

const hiddenTypes = () => new Set(readAddress().hide.split(",").filter(Boolean).map((type) => type.replaceAll("%2C", ",")));
const hiding = (types) => ({ hide: [...types].map((type) => type.replaceAll(",", "%2C")).sort().join() });
const heading = () => panel.querySelector("h2, h3");

function go(changes, replace = false) {
  if (writeAddress(changes, { replace, scrolled: panel.scrollTop })) show();
}

// Read a node; with none, return to the list.
function visit(node) {
  go({ node: node?.key ?? "", view: "" });
  if (node) heading().focus({ preventScroll: true });
}

// Lift the filters that hide these nodes.
function unfilter(hidden) {
  const types = new Set(hidden.map((node) => node.type));
  go({ tag: "", ...hiding([...hiddenTypes()].filter((type) => !types.has(type))) });
}

function show() {
  const { node: key, q, tag, view } = readAddress();
  const [node, hidden, left] = [byKey.get(key) ?? null, hiddenTypes(), scene.chosen];
  const subject = isSubject(byKey.get(tag)) ? byKey.get(tag) : null;
  const hadFocus = panel.contains(document.activeElement);
  if (searchBox.value !== q) searchBox.value = q;
  tagBox.value = subject?.key ?? "";
  for (const box of typesBox.querySelectorAll("input")) box.checked = !hidden.has(box.value);
  unfold.classList.toggle("active", Boolean(subject) || readAddress().hide !== DEFAULTS.hide);
  filter(subject, hidden);

  const searching = !node && q.trim() !== "";
  const all = searching ? matching(q) : [];
  const found = all.filter((each) => scene.shown.has(each));
  const own = node?.edges.filter((edge) => scene.edges.has(edge)) ?? [];
  const lit = node ? new Set([node, ...own.map((edge) => across(edge, node))]) : searching ? new Set(found) : null;
  Object.assign(scene, { chosen: node, own, lit });
  document.body.dataset.view = node ? (view === "map" ? "chosen" : "reading") : searching ? "results" : "list";
  document.title = node ? `${node.title} · kb map` : "kb map";
  if (node) panel.replaceChildren(...reading(node, view === "map"));
  else if (searching) panel.replaceChildren(...results(found, all.filter((each) => !scene.shown.has(each))));
  else panel.replaceChildren(...listing([...scene.shown]));
  panel.scrollTop = history.state?.scrolled ?? 0;
  const row = [...panel.querySelectorAll(".row")].find((each) => !node && each.node === left);
  if (hadFocus) (row ?? heading())?.focus({ preventScroll: !row });
  redraw();
  if (node && (view === "map" || !inView()(node) || hadFocus)) bringIntoSight(node);
}

function filter(subject, hidden) {
  const wanted = JSON.stringify([subject?.key, ...hidden]);
  if (wanted === laidOutFor) return;
  laidOutFor = wanted;
  const list = [...(subject ? under(subject) : nodes)].filter((node) => !hidden.has(node.type)).sort(busiestFirst);
  const shown = new Set(list);
  const between = edges.filter(({ source, target, inferred }) =>
    shown.has(source) && shown.has(target) && !(inferred && hidden.has(INFERRED)));
  layOut(list, between);
  const inferred = between.filter((edge) => edge.inferred).length;
  statusBox.textContent = [
    counted(list.length, "node"),
    counted(between.length - inferred, "edge"),
    inferred && `${inferred.toLocaleString("en")} inferred`,
    scene.links.length < between.length && `the main ${scene.links.length.toLocaleString("en")} drawn`,
  ].filter(Boolean).join(", ");
}

function addControls() {
  const types = new Map(KINDS.flatMap((kind) =>
    nodes.filter((node) => node.kind === kind).map((node) => [node.type, kind])));
  const boxes = [...types].map(([type, kind]) => [type, mark({ kind })]);
  if (edges.some((edge) => edge.inferred)) boxes.push([INFERRED, element("span", { className: "dashes" })]);
  for (const [value, sign] of boxes) {
    typesBox.append(element("label", {}, element("input", { type: "checkbox", value, autocomplete: "off" }), sign, value));
  }
  for (const [kind, label] of [["concept", "Concepts"], ["tag", "Tags"]]) {
    const options = nodes.filter((node) => node.kind === kind).map((node) => new Option(node.title, node.key));
    if (options.length) tagBox.append(element("optgroup", { label }, ...options));
  }
  tagBox.hidden = tagBox.length === 1;
  if (!types.has("card")) return;
  document.getElementById("legend").append(
    `Recall on ${data.day}`,
    ...[...RECALL, { label: "not reviewed" }].map(({ from, label }) =>
      element("span", {}, mark({ kind: "card", recall: from }), label)));
}

function listen() {
  window.onpopstate = show;
  tagBox.onchange = () => go({ tag: tagBox.value, node: "", view: "" });
  typesBox.onchange = ({ target }) => {
    const hidden = hiddenTypes();
    hidden[target.checked ? "delete" : "add"](target.value);
    go(hiding(hidden));
  };
  // One search is one step back, however many letters it took.
  searchBox.oninput = () => go({ q: searchBox.value, node: "", view: "" }, document.body.dataset.view === "results");
  searchBox.onkeydown = ({ key, isComposing }) => {
    const first = key === "Enter" && !isComposing && matching(searchBox.value).find((node) => scene.shown.has(node));
    if (!first) return;
    visit(first);
    bringIntoSight(first);
  };
  document.onkeydown = (event) => {
    if (event.key === "Escape" && scene.chosen) {
      event.preventDefault();  // or it would empty the search box too
      visit(null);
    } else if (event.key === "/" && event.target !== searchBox) {
      event.preventDefault();
      searchBox.focus();
      searchBox.select();
    }
  };
  unfold.onclick = () => { unfold.ariaExpanded = unfold.ariaExpanded !== "true"; };
  document.getElementById("fit").onclick = () => { following = true; fit(); };
  mapBox.onclick = (event) => {
    const node = nodeAt(event);
    document.activeElement.blur();  // what was clicked is in sight, so the map stays still
    visit(node);
  };
}

function followTheme() {
  const outer = host?.ownerDocument.documentElement;
  const apply = () => {
    document.documentElement.dataset.theme = outer?.dataset.theme ?? "";
    readPalette();
    document.querySelectorAll(".mark").forEach(paintMark);
    redraw();
  };
  matchMedia("(prefers-color-scheme: dark)").onchange = apply;
  if (outer) new MutationObserver(apply).observe(outer, { attributeFilter: ["data-theme"] });
  apply();
}

document.body.classList.toggle("framed", Boolean(host));
followTheme();
addControls();
listen();
show();
