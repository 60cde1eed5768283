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
  SIMILAR_TO: ["Reads like (inferred)", "Reads like this (inferred)"],
};

// Strings among the children become text nodes, so titles stay text.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function rows(list, choose) {
  const made = list.slice(0, PAGE_SIZE).map((node) =>
    element("button", { className: "row", onclick: () => choose(node) }, mark(node), node.title));
  const rest = list.slice(PAGE_SIZE);
  const onclick = (event) => event.target.replaceWith(...rows(rest, choose));
  if (rest.length) made.push(element("button", { className: "link", onclick }, `${rest.length} more…`));
  return made;
}

function listing(found, query, choose) {
  if (query) return [element("h3", {}, counted(found.length, "result")), ...rows(found, choose)];
  const fading = found.filter((node) => node.recall !== null && node.recall < RECALL[0].from);
  fading.sort((a, b) => a.recall - b.recall);
  return [
    element("p", { className: "facts" }, found.length ? "Click to read, scroll to zoom, drag to move." : "Nothing to show."),
    ...section("Least remembered", fading.slice(0, 8), choose),
    ...section("Most linked first", found, choose),
  ];
}

function section(heading, list, choose) {
  return list.length ? [element("h3", {}, heading), ...rows(list, choose)] : [];
}

function reading(node, choose) {
  const recall = node.recall === null ? "not reviewed yet" : `recall ${Math.floor(100 * node.recall)}%`;
  const facts = [node.type, node.name, node.year, node.kind === "card" && recall];
  const parts = [
    element("button", { className: "link", onclick: () => choose(null) }, "← List"),
    element("h2", {}, node.title),
    element("p", { className: "facts" }, facts.filter(Boolean).join(" · ")),
    element("p", { className: "facts" }, node.authors?.join("; ") ?? ""),
    node.url ? element("a", { href: node.url, target: "_blank" }, node.url) : "",
    article(node, choose),
  ];
  for (const [relation, [outward, inward]] of Object.entries(HEADINGS)) {
    const own = node.edges.filter((edge) => edge.relation === relation);
    parts.push(
      ...section(outward, own.filter((edge) => edge.source === node).map((edge) => edge.target), choose),
      ...section(inward, own.filter((edge) => edge.target === node).map((edge) => edge.source), choose));
  }
  return parts;
}

function article(node, choose) {
  const text = element("article", { innerHTML: node.html });  // escaped when the page was written
  for (const link of text.querySelectorAll("a")) Object.assign(link, { target: "_blank", title: link.href });
  for (const mention of text.querySelectorAll("[data-key]")) {
    const other = byKey.get(mention.dataset.key);
    const properties = { className: "link", title: other?.title, onclick: () => choose(other) };
    if (other) mention.replaceWith(element("button", properties, mention.textContent));
  }
  return text;
}
