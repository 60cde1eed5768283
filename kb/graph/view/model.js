// The nodes and edges, and which of them a filter or a search picks.

const data = JSON.parse(document.getElementById("data").textContent);
const nodes = data.nodes.map((node, id) => ({ ...node, id, edges: [] }));
const edges = data.edges.map(([start, relation, end]) => ({
  source: nodes[start], relation, target: nodes[end],
}));
for (const edge of edges) for (const end of new Set([edge.source, edge.target])) end.edges.push(edge);
const byKey = new Map(nodes.map((node) => [node.key, node]));

const across = (edge, node) => (edge.source === node ? edge.target : edge.source);
const isItem = (node) => node.kind === "source" || node.kind === "card";
const busiestFirst = (a, b) => b.edges.length - a.edges.length;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("_", " ");

// What has this tag or one below it, the cards of such sources and methods, and what they all use.
function underTag(tag) {
  const within = (node) => node.kind === "tag" && `${node.key}/`.startsWith(`${tag.key}/`);
  const found = new Set(nodes.filter((node) =>
    within(node) || node.edges.some((edge) => edge.source === node && within(edge.target))));
  for (const { source, relation, target } of edges) {
    const inherits = source.kind === "card" && target.kind !== "card" && relation !== "LINKS_TO";
    if (inherits && found.has(target) && !tag.readingState) found.add(source);
  }
  for (const item of [...found].filter(isItem)) {
    for (const { target } of item.edges) if (!isItem(target)) found.add(target);
  }
  return found;
}

// The nodes that hold every word, those with all of them in the title or id first.
function matching(among, query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const holds = (text) => words.every((word) => text.includes(word));
  for (const node of among) {
    node.heading ??= folded(`${node.name ?? ""} ${node.title}`);
    node.words ??= `${node.heading} ${folded(`${node.authors ?? ""} ${plainText(node.html)}`)}`;
  }
  const found = among.filter((node) => holds(node.words));
  return found.sort((a, b) => holds(b.heading) - holds(a.heading));
}

function plainText(html) {
  const holder = document.createElement("template");
  holder.innerHTML = html;
  return holder.content.textContent;
}

// With every edge pulling, thousands of nodes make one ball. So in a large graph each node keeps
// its most telling edge, and the map becomes clusters: cards round sources, sources round tags.
const TELLING = ["FROM", "BROADER", "TAGGED", "REQUIRES", "RUNS", "MENTIONS", "LINKS_TO", "CITES"];

function backbone(shown) {
  const kept = new Set();
  const rank = (edge) => (TELLING.indexOf(edge.relation) + 1 || TELLING.length + 1);
  for (const node of shown) {
    const own = node.edges.filter((edge) =>
      shown.has(across(edge, node)) && (edge.source === node) !== (node.kind === "author") &&
      (edge.relation === "WRITTEN_BY") === (node.kind === "author"));
    own.sort((a, b) => rank(a) - rank(b) || a.target.edges.length - b.target.edges.length);
    if (own.length) kept.add(own[0]);
  }
  return [...kept];
}
