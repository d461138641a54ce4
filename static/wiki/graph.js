// The relationship graph. Choosing an entity shows its card and brings in its neighbours.
import cytoscape from "../vendor/cytoscape/cytoscape.js";
import { on, toast } from "../js/app.js";
import { fetchCard } from "./cards.js";

const LARGEST_FIT = 1;
const LABELLED_EDGES = 40;

const container = document.querySelector("[data-graph]");
const card = document.querySelector("[data-graph-card]");
const graph = cytoscape({ container, minZoom: 0.15, maxZoom: 3, boxSelectionEnabled: false });

/** A canvas cannot read CSS variables, so each is resolved on an element. */
function colour(variable) {
  container.style.color = `var(--${variable})`;
  return getComputedStyle(container).color;
}

function paint() {
  const text = { "font-family": "Inter, sans-serif", "text-background-color": colour("raised"), "text-background-opacity": 0.85, "text-background-padding": 2 };
  const kinds = new Set(graph.nodes().map((node) => node.data("kind")));
  const line = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });
  graph.style([
    { selector: "node", style: { ...text, label: "data(name)", color: colour("ink"), "font-size": 16, "font-weight": 600, width: 22, height: 22, "text-valign": "bottom", "text-margin-y": 5, "text-wrap": "wrap", "text-max-width": 130 } },
    ...[...kinds].map((kind) => ({ selector: `node[kind = "${kind}"]`, style: { "background-color": colour(`kind-${kind}`) } })),
    { selector: "node.chosen", style: { width: 34, height: 34, "border-width": 3, "border-color": colour("ink") } },
    { selector: "edge", style: { ...text, ...line("line-strong"), width: 1, "curve-style": "bezier", "target-arrow-shape": "triangle", color: colour("muted"), "font-size": 13, "text-rotation": "autorotate" } },
    { selector: graph.edges().length > LABELLED_EDGES ? "edge.near" : "edge", style: { label: "data(label)" } },
    { selector: "edge.near", style: { ...line("accent"), width: 1.5 } },
    { selector: "edge[?symmetric]", style: { "target-arrow-shape": "none" } },
    { selector: "edge[?ended]", style: { "line-style": "dashed" } },
  ]);
}

function fit() {
  graph.fit(undefined, 24);
  if (graph.zoom() > LARGEST_FIT) graph.zoom(LARGEST_FIT).center();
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
    fit();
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
on("click", "[data-fit]", fit);
on("click", "[data-zoom]", (button) => {
  graph.zoom({ level: graph.zoom() * Number(button.dataset.zoom), renderedPosition: { x: graph.width() / 2, y: graph.height() / 2 } });
});
on("click", "[data-switch-theme]", paint);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", paint);

await document.fonts.ready;
bringIn(container.dataset.graph);
