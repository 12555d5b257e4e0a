// Draws the server's graph as SVG.

import dagre from "@dagrejs/dagre";
import type { Box, Graph } from "./protocol";

const HEIGHT = 48;
// Of the 13px monospace font that the page sets.
const CHARACTER_WIDTH = 8;
const LONGEST_TEXT = 40;

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (each) => `&#${each.charCodeAt(0)};`);
}

/** The two lines in a box: which resource it is, and of what kind. */
function linesOf({ symbol, noun, names, kinds, isLoop }: Box): string[] {
  const more = names.length > 1 ? ` and ${names.length - 1} more` : "";
  const kind = [kinds.join(", "), noun].filter(Boolean).join(" ");
  const lines = [(names[0] ?? symbol) + more, isLoop ? `${kind} (loop)` : kind];
  return lines.map((each) =>
    each.length > LONGEST_TEXT ? `${each.slice(0, LONGEST_TEXT - 1)}…` : each,
  );
}

// The layout keeps its nodes in plain objects, where a symbol like `constructor` is taken.
const nodeId = (symbol: string) => `#${symbol}`;

function laidOut({ boxes, arrows }: Graph) {
  const layout = new dagre.graphlib.Graph({ compound: true, multigraph: true });
  layout.setGraph({ rankdir: "TB", nodesep: 32, ranksep: 40, marginx: 8, marginy: 8 });
  const modules = new Map<string, string>();
  for (const box of boxes) {
    const width = 24 + CHARACTER_WIDTH * Math.max(...linesOf(box).map((each) => each.length));
    layout.setNode(nodeId(box.id), { width, height: HEIGHT });
    let outer = "";
    for (const name of box.modules) {
      const group = `${outer}/${name}`;
      if (!modules.has(group)) layout.setNode(group, {});
      modules.set(group, name);
      if (outer) layout.setParent(group, outer);
      outer = group;
    }
    if (outer) layout.setParent(nodeId(box.id), outer);
  }
  arrows.forEach(({ from, to, isFlow, route }, index) => {
    // What a resource waits for stands above it, as a director does above its devices.
    const [upper, lower] = isFlow ? [from, to] : [to, from];
    const label = route ? { width: CHARACTER_WIDTH * route.length, height: 14, labelpos: "r" } : {};
    layout.setEdge(nodeId(upper), nodeId(lower), label, String(index));
  });
  dagre.layout(layout);
  return { layout, modules };
}

function rectangle(width: number, height: number, attributes = ""): string {
  return `<rect x="${-width / 2}" y="${-height / 2}" width="${width}" height="${height}" rx="4" ${attributes}/>`;
}

/** Each box has its index as `data-box`. */
export function draw(graph: Graph): string {
  const { layout, modules } = laidOut(graph);
  const groups = [...modules].map(([id, name]) => {
    const { x, y, width, height } = layout.node(id);
    return `<g class="module" transform="translate(${x} ${y})">${rectangle(width, height)}
      <text x="${6 - width / 2}" y="${13 - height / 2}">${escaped(name)}</text></g>`;
  });
  const arrows = layout.edges().map((edge) => {
    const { isFlow, route } = graph.arrows[Number(edge.name)];
    const { points, x, y } = layout.edge(edge);
    const through = points.map((each: { x: number; y: number }) => `${each.x},${each.y}`).join(" ");
    const label = route ? `<text class="kind" x="${x}" y="${y + 4}">${escaped(route)}</text>` : "";
    const look = isFlow ? 'class="flow" marker-end="url(#head)"' : 'class="waits"';
    return `<polyline points="${through}" ${look}/>${label}`;
  });
  const boxes = graph.boxes.map((box, index) => {
    const { x, y, width } = layout.node(nodeId(box.id));
    const [name, kind] = linesOf(box).map(escaped);
    const behind = box.isLoop ? rectangle(width, HEIGHT, 'transform="translate(4 4)"') : "";
    return `<g role="link" tabindex="0" data-box="${index}" transform="translate(${x} ${y})">
      ${behind}${rectangle(width, HEIGHT)}<text y="-4">${name}</text><text y="14" class="kind">${kind}</text></g>`;
  });
  const { width, height } = layout.graph();
  return `<svg width="${width}" height="${height}">
    <marker id="head" refX="5" refY="2.5" markerWidth="5" markerHeight="5" orient="auto">
      <path d="M0 0L5 2.5L0 5z"/>
    </marker>${groups.join("")}${arrows.join("")}${boxes.join("")}</svg>`;
}
