// Painting on a 2D canvas, which needs no GPU. Shape tells the kind, and colour the recall.

const RECALL = [
  { from: 0.9, colour: "known", label: "90% or more" },
  { from: 0.8, colour: "held", label: "80–90%" },
  { from: 0.6, colour: "fading", label: "60–80%" },
  { from: 0, colour: "faded", label: "under 60%" },
];
const CORNERS = {
  source: [4, Math.PI / 4, 1.25], tag: [4, 0, 1.15], concept: [5, -Math.PI / 2, 1.2],
  method: [6, 0, 1.15], author: [3, -Math.PI / 2, 1.1],
};
const MOST_LABELS = 70;
const ROOM_FOR_A_LABEL = 9000;  // square pixels

// The colours of page.css, as the theme now has them.
const palette = {};

function readPalette() {
  const probe = document.body.appendChild(document.createElement("span"));
  const fills = ["card", ...Object.keys(CORNERS), ...RECALL.map(({ colour }) => colour)];
  for (const name of [...fills, "ground", "ink", "quiet", "faint", "line", "edge", "accent"]) {
    probe.style.color = `var(--${name})`;
    palette[name] = getComputedStyle(probe).color;
  }
  probe.remove();
}

const colourName = (node) => (node.recall == null ? node.kind : RECALL.find((step) => node.recall >= step.from).colour);

// In the map's units, but within bounds on the screen at any zoom.
function radius(node, scale) {
  const size = 4 + Math.min(Math.sqrt(node.links) * 0.6, isSubject(node) ? 9 : 4);
  return size * Math.min(Math.max((node.crowded ? 0.75 : 1.3) * scale, node.crowded ? 0.33 : 0.6), 1.5) / scale;
}

function trace(pen, kind, x, y, size) {
  pen.beginPath();
  if (kind in CORNERS) {
    const [count, turn, reach] = CORNERS[kind];
    for (let corner = 0; corner < count; corner++) {
      const angle = turn + (2 * Math.PI * corner) / count;
      pen.lineTo(x + reach * size * Math.cos(angle), y + reach * size * Math.sin(angle));
    }
    pen.closePath();
  } else pen.arc(x, y, size, 0, 2 * Math.PI);
}

function paintShape(pen, node, x, y, size, outline) {
  trace(pen, node.kind, x, y, size);
  pen.fillStyle = palette[colourName(node)];
  pen.fill();
  if (node.kind !== "card") return;
  Object.assign(pen, { strokeStyle: palette.quiet, lineWidth: outline }).stroke();
}

// A node's shape and colour, for lists and the legend.
function mark(node) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 32, height: 32, className: "mark", node });
  paintMark(canvas);
  return canvas;
}

const paintMark = (canvas) => paintShape(canvas.getContext("2d"), canvas.node, 16, 16, 11, 2);

// An inferred edge is dashed.
function paintEdges(pen, list, colour, width, scale) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  for (const dashed of [true, false]) {
    pen.setLineDash(dashed ? [3 / scale, 4 / scale] : []);
    for (const { source, target, inferred } of list) {
      if (inferred !== dashed) continue;
      pen.beginPath();
      pen.moveTo(source.x, source.y);
      pen.lineTo(target.x, target.y);
      pen.stroke();
    }
  }
}

// `scene` has the shown nodes and edges, those `lit` by a search or a choice, and the chosen node
// with its `own` edges. Painting leaves the boxes of the `labels` in it.
function paint(pen, scale, scene, inView) {
  const { shown, links, lit, chosen, own } = scene;
  pen.save();
  paintEdges(pen, links, lit ? palette.line : palette.edge, 1 / Math.max(scale, scale * devicePixelRatio / 1.5), scale);
  pen.globalAlpha = own.length > 50 ? 0.27 : 1;
  paintEdges(pen, own, palette.accent, 1.2 / scale, scale);
  const seen = [...shown].filter(inView);
  const bright = lit ? seen.filter((node) => lit.has(node)) : seen;
  const paintNode = (node) =>
    paintShape(pen, node, node.x, node.y, radius(node, scale), Math.min(1.2, 0.4 + scale) / scale);
  pen.globalAlpha = 0.3;
  if (lit) seen.filter((node) => !lit.has(node)).forEach(paintNode);
  pen.globalAlpha = 1;
  bright.toReversed().forEach(paintNode);
  if (shown.has(chosen)) {
    trace(pen, "card", chosen.x, chosen.y, 1.3 * radius(chosen, scale) + 3 / scale);
    Object.assign(pen, { strokeStyle: palette.accent, lineWidth: 2 / scale }).stroke();
  }
  const candidates = new Set([...(shown.has(chosen) ? [chosen] : []), ...bright, ...(seen.length < 150 ? seen : [])]);
  scene.labels = paintLabels(pen, scale, [...candidates], scene, seen, inView);
  pen.restore();
}

// The first nodes get their labels first; one that finds no free place is left out.
// Returns the box of each label, in the map's units, by node.
function paintLabels(pen, scale, candidates, { lit, chosen }, seen, inView) {
  const box = (node, reach) => [node.x * scale - reach, node.y * scale - reach, 2 * reach, 2 * reach];
  const sparse = seen.length < 400;
  const room = pen.canvas.clientWidth * pen.canvas.clientHeight / ROOM_FOR_A_LABEL;
  const most = Math.min(room, sparse ? MOST_LABELS : MOST_LABELS / 2);
  const solid = lit ? seen.filter((node) => lit.has(node)) : seen;
  const [labels, taken] = [new Map(), []];
  const [all, bright] = [seen, solid].map((list) => (sparse ? list.map((node) => box(node, radius(node, scale) * scale)) : []));
  const clear = ([x, y, w, h], obstacles) =>
    inView({ x: (x - 12) / scale, y: (y - 10) / scale }) && inView({ x: (x + w + 12) / scale, y: (y + h + 10) / scale }) &&
    ![taken, obstacles].some((list) => list.some(([a, b, c, d]) => x < a + c && a < x + w && y < b + d && b < y + h));
  pen.scale(1 / scale, 1 / scale);
  Object.assign(pen, { textBaseline: "middle", lineJoin: "round", lineWidth: 4, strokeStyle: palette.ground });
  for (const node of candidates.slice(0, 300)) {
    const letters = [...node.title];
    const text = letters.length > 30 ? `${letters.slice(0, 29).join("").trimEnd()}…` : node.title;
    pen.font = `${isSubject(node) || node === chosen ? 600 : 400} 12px system-ui, sans-serif`;
    const [x, y, gap] = [node.x * scale, node.y * scale, radius(node, scale) * scale + 5];
    const width = pen.measureText(text).width + 4;
    const places = [[x - width / 2, y + gap], [x - width / 2, y - gap - 15], [x + gap, y - 7], [x - gap - width, y - 7],
      [x - 12, y + gap], [x + 12 - width, y + gap], [x - 12, y - gap - 15], [x + 12 - width, y - gap - 15]];
    const boxes = places.map((corner) => [...corner, width, 15]);
    const dimmed = lit && !lit.has(node);
    const major = node === chosen || (!isItem(node) && node.links > 2);  // may cover nodes
    const yielding = dimmed ? all : major ? [] : bright;
    const place = boxes.find((it) => clear(it, all)) ?? (yielding !== all && boxes.find((it) => clear(it, yielding)));
    if (!place) continue;
    taken.push(place);
    labels.set(node, place.map((length) => length / scale));
    pen.fillStyle = dimmed ? palette.faint : node.edges.length ? palette.ink : palette.quiet;
    pen.strokeText(text, place[0] + 2, place[1] + 8);
    pen.fillText(text, place[0] + 2, place[1] + 8);
    if (labels.size >= most) break;
  }
  return labels;
}
