// Draws what `bicepvm graph --format json` prints as SVG.

import dagre from "@dagrejs/dagre";

export interface Graph {
  version: number;
  file: string;
  nodes: { symbol: string; type: string; line: number }[];
  edges: { from: string; to: string }[];
}

const HEIGHT = 48;
// Of the 13px monospace font that the page sets.
const CHARACTER_WIDTH = 8;

export function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (each) => `&#${each.charCodeAt(0)};`);
}

function tail(type: string): string {
  return type.slice(type.indexOf("/") + 1);
}

export function draw({ nodes, edges }: Graph): string {
  // The layout keeps its nodes in plain objects, where a symbol like `constructor` is taken.
  const id = (symbol: string) => `#${symbol}`;
  const layout = new dagre.graphlib.Graph();
  layout.setGraph({ rankdir: "BT", nodesep: 24, ranksep: 48, marginx: 8, marginy: 8 });
  for (const { symbol, type } of nodes) {
    const width = 24 + CHARACTER_WIDTH * Math.max(symbol.length, tail(type).length);
    layout.setNode(id(symbol), { width, height: HEIGHT });
  }
  for (const { from, to } of edges) layout.setEdge(id(from), id(to), {});
  dagre.layout(layout);

  const arrows = edges.map(({ from, to }) => {
    const points: { x: number; y: number }[] = layout.edge(id(from), id(to)).points;
    const through = points.map(({ x, y }) => `${x},${y}`).join(" ");
    const title = `<title>${escaped(`${from} waits for ${to}`)}</title>`;
    return `<polyline points="${through}" marker-end="url(#head)">${title}</polyline>`;
  });
  const boxes = nodes.map(({ symbol, type, line }) => {
    const { x, y, width } = layout.node(id(symbol));
    return `<g role="link" tabindex="0" data-line="${Number(line)}" transform="translate(${x} ${y})">
      <rect x="${-width / 2}" y="${-HEIGHT / 2}" width="${width}" height="${HEIGHT}" rx="4"/>
      <text y="-4">${escaped(symbol)}</text><text y="14" class="type">${escaped(tail(type))}</text>
    </g>`;
  });
  const { width, height } = layout.graph();
  return `<svg width="${width}" height="${height}">
    <marker id="head" refX="8" refY="4" markerWidth="8" markerHeight="8" orient="auto">
      <path d="M0 0L8 4L0 8z"/>
    </marker>${arrows.join("")}${boxes.join("")}</svg>`;
}
