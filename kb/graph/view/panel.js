// The side panel: a list of nodes, or one node to read.

const PAGE_SIZE = 60;
// What a relation is called from its start, and from its end.
const HEADINGS = {
  FROM: ["From", "Cards"],
  REQUIRES: ["Requires", "Required by"],
  LINKS_TO: ["Links to", "Linked from"],
  CITES: ["Cites", "Cited by"],
  MENTIONS: ["Mentions", "Mentioned in"],
  RUNS: ["Runs", "Run by"],
  DESCRIBED_IN: ["Described in", "Describes"],
  WRITTEN_BY: ["Authors", "Wrote"],
  TAGGED: ["Tags", "Tagged"],
  BROADER: ["Part of", "Includes"],
};

// Strings among the children become text nodes, so titles stay text.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

const action = (text, onclick, className = "") => element("button", { className: `link ${className}`, onclick }, text);
const titled = (text, ...children) => [element("h3", { tabIndex: -1 }, text), ...children];

// `reasons` has a few words for some of the nodes.
function rows(list, reasons) {
  const made = list.slice(0, PAGE_SIZE).map((node) => {
    const below = [node.name !== node.title && (node.name ?? node.type), reasons?.get(node)];
    return element("button", { className: "row", node, onclick: () => visit(node) }, mark(node),
      element("span", { className: "title" }, node.title), element("small", {}, below.filter(Boolean).join(" · ")));
  });
  const rest = list.slice(PAGE_SIZE);
  const more = ({ target }) => {
    const next = rows(rest, reasons);
    target.replaceWith(...next);
    next[0].focus();
  };
  return rest.length ? [...made, action(`${rest.length.toLocaleString("en")} more…`, more)] : made;
}

const section = (heading, list, reasons) => (list.length ? titled(heading, ...rows(list, reasons)) : []);

function results(found, hidden) {
  const told = `The filters hide ${counted(hidden.length, found.length ? "more result" : "result")}. `;
  const notice = element("p", { className: "notice" }, told, action("Show all", () => unfilter(hidden)));
  return titled(counted(found.length, "result"), hidden.length ? notice : "", ...rows(found));
}

function listing(shown) {
  const fading = shown.filter((node) => node.recall !== null && node.recall < RECALL[0].from);
  fading.sort((a, b) => a.recall - b.recall);
  if (!shown.length) return [element("p", { className: "facts" }, "Nothing to show.")];
  return [
    element("p", { className: "facts wide" }, "Click to read, scroll to zoom, drag to move."),
    ...section("Least remembered", fading.slice(0, 8)),
    ...section("Most linked first", shown),
  ];
}

function navigation(node, onMap) {
  const previous = byKey.get(history.state?.from);
  const address = isItem(node) || node.kind === "method" ? host?.dataset.items : "";
  return element("nav", {},
    previous ? action(`← ${previous.title}`, () => history.back(), "back") : "",
    action(previous ? "List" : "← List", () => visit(null), previous ? "" : "back"),
    scene.shown.has(node) ? action(onMap ? "Read" : "On the map", () => go({ view: onMap ? "" : "map" }, true), "narrow") : "",
    address ? element("a", { href: address + encodeURIComponent(node.name), target: "_top" }, "Open") : "");
}

function reading(node, onMap) {
  const recall = node.recall === null ? "not reviewed yet" : `recall ${Math.floor(100 * node.recall)}%`;
  const facts = [node.type, node.name, node.year, node.kind === "card" && recall];
  const parts = [
    navigation(node, onMap),
    element("h2", { tabIndex: -1 }, node.title),
    element("p", { className: "facts" }, facts.filter(Boolean).join(" · ")),
    element("p", { className: "facts" }, node.authors?.join("; ") ?? ""),
    node.url ? element("a", { href: node.url, target: "_blank" }, node.url) : "",
    article(node),
  ];
  for (const [relation, [outward, inward]] of Object.entries(HEADINGS)) {
    const own = node.edges.filter((edge) => edge.relation === relation);
    parts.push(
      ...section(outward, own.filter((edge) => edge.source === node).map((edge) => edge.target)),
      ...section(inward, own.filter((edge) => edge.target === node).map((edge) => edge.source)));
  }
  const alike = node.edges.filter((edge) => edge.inferred).sort((a, b) => b.score - a.score);
  const reasons = new Map(alike.map((edge) => [across(edge, node), edge.reason]));
  return [...parts, ...section("Reads like (inferred)", [...reasons.keys()], reasons)];
}

function article(node) {
  const text = element("article", { innerHTML: node.html });  // escaped when the page was written
  for (const link of text.querySelectorAll("a")) Object.assign(link, { target: "_blank", title: link.href });
  for (const mention of text.querySelectorAll("[data-key]")) {
    const other = byKey.get(mention.dataset.key);
    if (other) mention.replaceWith(Object.assign(action(mention.textContent, () => visit(other)), { title: other.title }));
  }
  // A number, a date or an interval stays on one line, and a wide table scrolls.
  for (const cell of text.querySelectorAll("td, th")) cell.classList.toggle("prose", /(\p{L}{2}\P{L}+){2}\p{L}|\p{L}{25}/u.test(cell.textContent));
  return text;
}
