// The nodes and edges, and which of them a filter or a search picks.

const data = JSON.parse(document.getElementById("data").textContent);
const nodes = data.nodes.map((node, id) => ({ ...node, id, edges: [], links: 0 }));
const edges = data.edges.map(([start, relation, end, score, reason]) => ({
  source: nodes[start], relation, target: nodes[end], inferred: relation === "SIMILAR_TO", score, reason,
}));
for (const edge of edges) {
  for (const end of new Set([edge.source, edge.target])) {
    end.edges.push(edge);
    end.links += !edge.inferred;
  }
}
const byKey = new Map(nodes.map((node) => [node.key, node]));

const across = (edge, node) => (edge.source === node ? edge.target : edge.source);
const isItem = (node) => node.kind === "source" || node.kind === "card";
const isSubject = (node) => node?.kind === "tag" || node?.kind === "concept";
const busiestFirst = (a, b) => b.links - a.links || b.edges.length - a.edges.length;

// Case, accents and the kind of dash or quotation mark make no difference to a search.
const UNACCENTED = { ß: "ss", ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe" };
const folded = (text) => text.normalize("NFKD").toLowerCase()
  .replace(/[\p{M}\p{Cf}\p{Quotation_Mark}ʼ′`]/gu, "")
  .replace(/[\p{Dash}_]/gu, " ")
  .replace(/[ßøłđıæœ]/g, (letter) => UNACCENTED[letter]);

// What has this tag or names this concept, or one below it; and what those items use.
// A card also has the tags of its sources and methods, but never of what it only reads like.
function under(subject) {
  const subjects = new Set([subject]);
  for (const above of subjects) {
    for (const { source, relation } of above.edges) if (relation === "BROADER" && source !== above) subjects.add(source);
  }
  const own = new Set([...subjects].flatMap((each) => each.edges.map(({ source }) => source)));
  const found = new Set([...subjects, ...own]);
  if (subject.kind === "tag" && !subject.readingState) {
    for (const { source, relation, target } of edges) {
      const inherits = source.kind === "card" && ["FROM", "MENTIONS", "RUNS"].includes(relation);
      if (inherits && own.has(target)) found.add(source);
    }
  }
  for (const item of [...found].filter(isItem)) {
    for (const { target } of item.edges) if (!isItem(target)) found.add(target);
  }
  return found;
}

// The nodes that hold every word: the one with this very id or title, then those with all of the
// words in the title or id, then the rest.
function matching(query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const holds = (text) => words.every((word) => text.includes(word));
  for (const node of nodes) {
    node.names ??= [node.name ?? "", node.title, node.typed ?? ""].map(folded);
    node.words ??= `${node.names.join(" ")} ${folded(`${node.authors ?? ""} ${plainText(node.html)}`)}`;
  }
  const rank = ({ names }) => 2 * names.includes(words.join(" ")) + holds(names.join(" "));
  const found = nodes.filter((node) => words.length && holds(node.words)).map((node) => [rank(node), node]);
  return found.sort((a, b) => b[0] - a[0] || busiestFirst(a[1], b[1])).map(([, node]) => node);
}

function plainText(html) {
  const holder = document.createElement("template");
  holder.innerHTML = html;
  return holder.content.textContent;
}

// With every edge pulling, thousands of nodes make one ball. So in a large graph each node keeps
// its most telling edge, and the map becomes clusters: cards round sources, sources round tags.
const TELLING = ["FROM", "BROADER", "TAGGED", "REQUIRES", "RUNS", "MENTIONS", "LINKS_TO", "CITES", "DESCRIBED_IN", "WRITTEN_BY", "SIMILAR_TO"];

function backbone(shown, among) {
  const [kept, allowed] = [new Set(), new Set(among)];
  const rank = (edge) => TELLING.indexOf(edge.relation);
  for (const node of shown) {
    const own = node.edges.filter((edge) => allowed.has(edge) &&
      (edge.inferred || node === (edge.relation === "WRITTEN_BY" ? edge.target : edge.source)));
    own.sort((a, b) => rank(a) - rank(b) || (a.inferred ? b.score - a.score : a.target.links - b.target.links));
    if (own.length) kept.add(own[0]);
  }
  return [...kept];
}
