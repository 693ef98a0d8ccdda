import type { StateGraph } from "../protocol";

export interface Point {
  x: number;
  y: number;
}

/** The states by their distance from the start. Each layer has the order in which the one before reaches it. */
function layersOf({ nodes, edges }: StateGraph): number[][] {
  const successors = nodes.map((): number[] => []);
  for (const [from, to] of edges) successors[from]?.push(to);
  const initial = nodes.flatMap((node, state) => (node.initial ? state : []));
  // Where every state is initial, as in a Boolean network, those that nothing leads to are the start.
  const entered = new Set(edges.flatMap(([from, to]) => (from === to ? [] : to)));
  const roots = initial.length < nodes.length ? initial : initial.filter((state) => !entered.has(state));
  const seen = new Set<number>();
  const unseen = (states: number[]) => states.filter((state) => seen.size < seen.add(state).size);
  const layers: number[][] = [];
  for (const start of [roots, ...initial.map((state) => [state])]) {
    let layer = unseen(start);
    for (let depth = 0; layer.length > 0; ++depth) {
      (layers[depth] ??= []).push(...layer);
      layer = unseen(layer.flatMap((state) => successors[state] ?? []));
    }
  }
  return layers;
}

/**
 * A place for each state, about a unit from the next. A wide layer is folded into a band, and a deep graph into
 * columns, so that the whole has about the shape of a screen. Cytoscape's own layers leave the states too small to see.
 */
export function placesOf(graph: StateGraph): Point[] {
  const side = Math.sqrt(graph.nodes.length);
  const layers = layersOf(graph);
  const longestRow = Math.ceil(2.4 * side);
  const gap = Math.min(Math.max(side / layers.length, 1), 3);
  const rowsOf = (layer: number[]) => Math.ceil(layer.length / longestRow);
  const height = layers.reduce((sum, layer) => sum + rowsOf(layer) + gap, 0);
  const widest = Math.min(Math.max(...layers.map((layer) => layer.length)), longestRow);
  const columns = Math.max(1, Math.floor(Math.sqrt((1.5 * height) / (widest + 1))));
  const width = columns > 1 ? widest : Math.max(widest, 1.4 * height);
  const places: Point[] = [];
  let [left, top] = [0, 0];
  for (const layer of layers) {
    if (top >= height / columns) [left, top] = [left + width + 1, 0];
    const rows = rowsOf(layer);
    const length = Math.ceil(layer.length / rows);
    for (const [index, state] of layer.entries())
      places[state] = { x: left + (width * (Math.floor(index / rows) + 0.5)) / length, y: top + (index % rows) };
    top += rows + gap;
  }
  return places;
}
