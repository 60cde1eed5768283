// Where the nodes are, and which part of the map is in sight.

const MOST_EDGES = 800;
const mapBox = document.getElementById("map");
const scene = { shown: new Set(), edges: new Set(), links: [], lit: null, chosen: null, own: [], labels: new Map() };
let following = true;  // the view keeps the whole graph in sight until the user moves it

// force-graph lays out, zooms and pans. Its painting and picking go node by node and edge by edge
// on two canvases, so `paint` and `nodeAt` take their place.
const graph = new ForceGraph(mapBox)
  .width(mapBox.clientWidth).height(mapBox.clientHeight)
  .nodeVisibility(false).linkVisibility(false).enablePointerInteraction(false).enableNodeDrag(false)
  .minZoom(0.02).maxZoom(8).cooldownTime(Infinity).d3AlphaMin(0.01).d3VelocityDecay(0.3)
  .d3Force("gather", gather)
  .onRenderFramePost((pen, scale) => paint(pen, scale, scene, inView()))
  .onEngineTick(() => following && fit())
  .onEngineStop(() => { mapBox.ariaBusy = false; });

// Draws unlinked parts together, into the shape of the window.
function gather(alpha) {
  const wide = Math.min(Math.max(graph.width() / graph.height(), 0.5), 2);
  for (const node of scene.shown) {
    const pull = alpha * (node.stray && !node.crowded ? 0.14 : 0.06);
    node.vx -= (node.x * pull) / Math.sqrt(wide);
    node.vy -= node.y * pull * Math.sqrt(wide);
  }
}

function inView() {
  const from = graph.screen2GraphCoords(-10, -10);
  const to = graph.screen2GraphCoords(graph.width() + 10, graph.height() + 10);
  return ({ x, y }) => x > from.x && x < to.x && y > from.y && y < to.y;
}

// The node under the pointer, or else the one whose label is, or else one within reach.
function nodeAt({ offsetX, offsetY, pointerType }) {
  const { x, y } = graph.screen2GraphCoords(offsetX, offsetY);
  const scale = graph.zoom();
  let [nearest, least] = [null, (pointerType === "touch" ? 16 : 5) / scale];
  for (const node of scene.shown) {
    const gap = Math.hypot(node.x - x, node.y - y) - radius(node, scale);
    if (gap < least) [nearest, least] = [node, gap];
  }
  if (least <= 0) return nearest;
  for (const [node, [left, top, width, height]] of scene.labels) {
    if (x >= left && x <= left + width && y >= top && y <= top + height) return node;
  }
  return nearest;
}

const redraw = () => graph.nodeRelSize(graph.nodeRelSize());  // any setting asks for a new frame

function bringIntoSight(node) {
  if (!scene.shown.has(node) || mapBox.ariaBusy === "true" || (graph.zoom() > 0.6 && inView()(node))) return;
  following = false;
  const time = matchMedia("(prefers-reduced-motion)").matches ? 0 : 300;
  graph.centerAt(node.x, node.y, time).zoom(Math.max(graph.zoom(), 1.4), time);
}

function fit() {
  if (!scene.shown.size) return;
  const span = (axis) => {
    const places = Array.from(scene.shown, (node) => node[axis]);
    return [Math.min(...places), Math.max(...places)];
  };
  const [[left, right], [top, bottom]] = [span("x"), span("y")];
  const scale = Math.min(0.86 * graph.width() / (right - left), 0.9 * graph.height() / (bottom - top), 2.5);
  graph.centerAt((left + right) / 2, (top + bottom) / 2).zoom(scale);
}

// Each group starts round its busiest node, so that a large layout has little to untangle.
function startingPlaces(shown, links) {
  const near = new Map([...shown].map((node) => [node, []]));
  for (const { source, target } of links) {
    near.get(source).push(target);
    near.get(target).push(source);
  }
  const spiral = (n) => [14 * Math.sqrt(n) * Math.cos(2.4 * n), 14 * Math.sqrt(n) * Math.sin(2.4 * n)];
  const placed = new Set();
  let groups = 0;
  for (const root of shown) {
    if (placed.has(root)) continue;
    const [reach, angle] = [22 * Math.sqrt(placed.size), 2.4 * groups++];
    const group = new Set([root]);
    for (const node of group) for (const other of near.get(node)) group.add(other);
    [...group].forEach((node, n) => {
      const [x, y] = spiral(n / 4);
      Object.assign(node, { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle), vx: 0, vy: 0 });
      node.stray = group.size < 3;
      placed.add(node);
    });
  }
}

// Show these nodes, and those of the edges between them that the picture can hold.
function layOut(list, between) {
  const shown = new Set(list);
  const [declared, inferred] = [false, true].map((kind) => between.filter((edge) => edge.inferred === kind));
  const large = declared.length > MOST_EDGES || list.length > MOST_EDGES;
  const alike = between.length > MOST_EDGES / 2 ? backbone(shown, inferred) : inferred;
  const links = large ? backbone(shown, between) : [...declared, ...alike];
  Object.assign(scene, { shown, links, edges: new Set(between) });
  for (const node of list) node.crowded = large;
  startingPlaces(shown, links);
  graph.d3Force("charge").strength((node) => (large ? -22 : node.stray ? -130 : -380)).theta(large ? 1.3 : 0.9);
  graph.d3Force("link").distance(({ source }) => (large ? 9 + Math.min(source.links, 20) : 75));
  graph.d3AlphaDecay(large ? 0.045 : 0.02).warmupTicks(list.length < 400 ? 200 : 0);
  graph.graphData({ nodes: list, links });
  following = mapBox.ariaBusy = true;
}

mapBox.onpointermove = (event) => {
  if (event.buttons) following = false;
  const node = nodeAt(event);
  mapBox.title = node?.title ?? "";
  mapBox.style.cursor = node ? "pointer" : "";
};
mapBox.addEventListener("wheel", () => { following = false; }, { capture: true, passive: true });
new ResizeObserver(() => {
  graph.width(mapBox.clientWidth).height(mapBox.clientHeight);
  if (following) fit();
}).observe(mapBox);
