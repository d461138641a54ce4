// The relationship graph. Choosing an entity shows its card and brings in its neighbours.
import cytoscape from "../vendor/cytoscape/cytoscape.js";
import { on, toast } from "../js/app.js";
import { fetchCard } from "./cards.js";
import { spread } from "./spreading.js";

const MARGIN = 28;
// Below this zoom a name cannot be read, so a crowded graph opens larger than its frame.
const LEAST_ZOOM = 0.8;
// The room that a node needs with its edges, as a multiple of its label's.
const ELBOW_ROOM = 2.6;
const ROOM_FOR_AN_EDGE_LABEL = 36000;

const container = document.querySelector("[data-graph]");
const card = document.querySelector("[data-graph-card]");
const graph = cytoscape({ container, minZoom: 0.15, maxZoom: 3, boxSelectionEnabled: false });

/** A canvas cannot read CSS variables, so each is resolved on an element. */
function colour(variable) {
  container.style.color = `var(--${variable})`;
  return getComputedStyle(container).color;
}

const labelOf = (node) => node.data("name") + (node.data("dead") ? " †" : "");

/** As many as there is room to read. The others show when one of their ends is pointed at. */
function labelledEdges() {
  const most = Math.max(4, graph.width() ** 2 / ROOM_FOR_AN_EDGE_LABEL);
  const fitting = ["edge", "edge.near"].filter((selector) => graph.$(selector).length <= most);
  return [...fitting, "edge.pointed"].join(", ");
}

function paint() {
  const text = { "font-family": "Inter, sans-serif", "text-background-color": colour("raised"), "text-background-opacity": 0.85, "text-background-padding": 2 };
  const kinds = new Set(graph.nodes().map((node) => node.data("kind")));
  const line = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });
  graph.style([
    { selector: "node", style: { ...text, label: labelOf, color: colour("ink"), "font-size": 14, "font-weight": 600, width: 18, height: 18, "text-valign": "bottom", "text-margin-y": 5, "text-wrap": "wrap", "text-max-width": 130 } },
    ...[...kinds].map((kind) => ({ selector: `node[kind = "${kind}"]`, style: { "background-color": colour(`kind-${kind}`) } })),
    { selector: "node.chosen", style: { width: 34, height: 34, "border-width": 3, "border-color": colour("ink") } },
    { selector: "edge", style: { ...text, ...line("line-strong"), width: 1, "curve-style": "bezier", "target-arrow-shape": "triangle", color: colour("muted"), "font-size": 12, "text-rotation": "autorotate" } },
    { selector: labelledEdges(), style: { label: "data(label)" } },
    { selector: "edge.near, edge.pointed", style: { ...line("accent"), width: 1.5 } },
    { selector: "node[?dead]", style: { "background-opacity": 0.35, color: colour("muted") } },
    { selector: "edge[?symmetric]", style: { "target-arrow-shape": "none" } },
    { selector: "edge[?ended]", style: { "line-style": "dashed" } },
  ]);
}

function fit() {
  graph.fit(undefined, MARGIN);
  if (graph.zoom() > 1) graph.zoom(1).center();
}

function fillFrame() {
  const boxes = graph.nodes().map((node) => {
    const { w, h } = node.boundingBox();
    return { node, ...node.position(), w, h };
  });
  const [width, height] = [graph.width() - 2 * MARGIN, graph.height() - 2 * MARGIN];
  const crowding = boxes.reduce((sum, { w, h }) => sum + w * h, 0) / (width * height);
  // Two or three nodes would look lost in the corners.
  const scale = Math.max(Math.sqrt(ELBOW_ROOM * crowding), Math.min(1, 0.3 + boxes.length / 10));
  spread(boxes, width * scale, height * scale);
  for (const { node, x, y, h } of boxes) node.position({ x, y: y - h / 2 });
  fit();
  if (graph.zoom() < LEAST_ZOOM) graph.zoom(LEAST_ZOOM).center(graph.$(".chosen"));
}

async function bringIn(url, from) {
  const response = await fetch(url).catch(() => null);
  if (!response?.ok) return toast({ text: "That part of the graph could not be loaded.", problem: true });
  const { centre, nodes, edges } = await response.json();
  const isNew = ({ id }) => graph.$id(id).empty();
  const added = nodes.filter(isNew);
  const origin = from?.position() ?? { x: 0, y: 0 };
  // The layout untangles a ring far better than a heap.
  graph.add(added.map((data, at) => {
    const angle = (2 * Math.PI * at) / added.length;
    const radius = data.id === centre ? 0 : 160;
    return { data, position: { x: origin.x + radius * Math.cos(angle), y: origin.y + radius * Math.sin(angle) } };
  }));
  graph.add(edges.filter(isNew).map((data) => ({ data })));
  graph.elements().removeClass(["chosen", "near"]);
  graph.$id(centre).addClass("chosen").connectedEdges().addClass("near");
  paint();
  if (added.length) {
    graph.layout({ name: "cose", animate: false, fit: false, idealEdgeLength: 110, nodeRepulsion: 90000, nodeDimensionsIncludeLabels: true }).run();
    fillFrame();
  }
  container.dataset.shown = graph.nodes().length;
}

graph.on("tap", async ({ target }) => {
  card.hidden = true;
  if (!target.isNode?.()) return;
  const [html] = await Promise.all([fetchCard(target.data("url")), bringIn(target.data("dataUrl"), target)]);
  card.innerHTML = html;
  card.hidden = !html;
});
graph.on("mouseover mouseout", "node", ({ target, type }) => {
  target.connectedEdges().toggleClass("pointed", type === "mouseover");
});
on("click", "[data-fit]", fit);
on("click", "[data-zoom]", (button) => {
  graph.zoom({ level: graph.zoom() * Number(button.dataset.zoom), renderedPosition: { x: graph.width() / 2, y: graph.height() / 2 } });
});
on("click", "[data-switch-theme]", paint);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", paint);

await document.fonts.ready;
bringIn(container.dataset.graph);
