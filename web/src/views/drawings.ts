/** Two ways to draw a state graph: with every label in place, or as dots when it is large. */

import cytoscape from "cytoscape";

import { h, svg } from "../dom";
import { Picture } from "../parts/picture";
import { type Camera, viewport } from "../parts/viewport";
import type { StateGraph } from "../protocol";

/** For each state, whether it satisfies the formula; nothing if there is no formula. */
export type Colours = boolean[] | undefined;

export interface Drawing {
  readonly element: HTMLElement;
  colour(colours: Colours): void;
  select(state: number): void;
  destroy(): void;
}

const inks = { plain: "#7b93b3", yes: "#1f9d68", no: "#e8a15a", edge: "#8a96a6", chosen: "#2f7cf6" };
const fills = { plain: "#eaf2fb", yes: "#aee6c8", no: "#fdf0df" };

function shadeOf(colours: Colours, state: number): keyof typeof fills {
  return colours ? (colours[state] ? "yes" : "no") : "plain";
}

export class LabelledDrawing implements Drawing {
  private readonly picture: Picture;

  constructor(source: string, onPick: (state: number) => void) {
    this.picture = new Picture(source, "states", true);
    this.picture.onPick = (name) => {
      if (/^s\d/.test(name)) onPick(Number(name.slice(1)));
    };
  }

  get element(): HTMLElement {
    return this.picture.element;
  }

  colour(colours: Colours): void {
    for (const [name, node] of this.picture.nodes) {
      if (/^s\d/.test(name))
        node.querySelector("path, polygon")?.setAttribute("fill", fills[shadeOf(colours, Number(name.slice(1)))]);
    }
  }

  select(state: number): void {
    for (const [name, node] of this.picture.nodes) node.classList.toggle("chosen", name === `s${state}`);
  }

  destroy(): void {
    this.element.remove();
  }
}

const mostArrows = 1500;
const spacing = 26;

/** In layers by the distance from the start, or in a grid if that would be one long line. */
function layOut(cy: cytoscape.Core, graph: StateGraph): void {
  const side = Math.sqrt(graph.nodes.length);
  const roots = graph.nodes.flatMap((node, state) => (node.initial ? [`#s${state}`] : []));
  const boundingBox = { x1: 0, y1: 0, w: 3.6 * side * spacing, h: 2.6 * side * spacing };
  const from = roots.length <= side ? { directed: true, roots: roots.map((id) => id.slice(1)) } : {};
  cy.layout({ name: "breadthfirst", ...from, boundingBox, avoidOverlap: false, fit: false }).run();
  const layers = new Set(cy.nodes().map((node) => node.position("y"))).size;
  if (layers > 3 * side || layers < 3) cy.layout({ name: "grid", boundingBox, fit: false }).run();
}

export class DottedDrawing implements Drawing, Camera {
  readonly element: HTMLElement;
  private readonly cy: cytoscape.Core;
  private readonly resizing: ResizeObserver;
  private colours: Colours;

  constructor(
    private readonly graph: StateGraph,
    onPick: (state: number) => void,
  ) {
    const stage = h("div", { class: "stage canvas" });
    this.element = viewport(stage, this, "states");
    this.element.classList.add("fills");
    const isDense = graph.edges.length > mostArrows;
    const arrow = { "curve-style": "straight", "target-arrow-shape": "triangle" } as const;
    const size = isDense ? 12 : 16;
    this.cy = cytoscape({
      elements: [
        ...graph.nodes.map(({ initial, dead }, state) => ({ data: { id: `s${state}`, state, initial, dead } })),
        ...graph.edges.flatMap(([from, to, events]) =>
          from === to ? [] : { data: { source: `s${from}`, target: `s${to}`, events } },
        ),
      ],
      style: [
        { selector: "node", style: { width: size, height: size, "background-color": inks.plain } },
        { selector: ".yes", style: { "background-color": inks.yes } },
        { selector: ".no", style: { "background-color": inks.no } },
        { selector: "node[?initial]", style: { shape: "diamond", width: size * 1.5, height: size * 1.5 } },
        { selector: "node[?dead]", style: { shape: "rectangle" } },
        {
          selector: "edge",
          style: { width: 1, events: "no", "line-color": inks.edge, "target-arrow-color": inks.edge },
        },
        {
          selector: "edge",
          style: isDense ? { "curve-style": "haystack", "line-opacity": 0.2 } : { ...arrow, "line-opacity": 0.6 },
        },
        { selector: "node.chosen", style: { "border-width": 4, "border-color": inks.chosen, "z-index": 2 } },
        {
          selector: "edge.chosen",
          style: {
            ...arrow,
            width: 2.5,
            "line-opacity": 1,
            "line-color": inks.chosen,
            "target-arrow-color": inks.chosen,
            "z-index": 1,
          },
        },
      ],
      container: stage,
      layout: { name: "preset" },
      // While the view moves, a copy of it is moved instead of drawing it anew.
      textureOnViewport: true,
      autoungrabify: true,
      autounselectify: true,
      boxSelectionEnabled: false,
      minZoom: 0.02,
      maxZoom: 6,
    });
    layOut(this.cy, graph);
    this.cy.on("tap", "node", (event) => {
      onPick((event.target as cytoscape.NodeSingular).data("state") as number);
    });
    this.resizing = new ResizeObserver(() => {
      if (stage.clientHeight === 0) return;
      this.resizing.disconnect();
      this.cy.resize();
      this.fit();
    });
    this.resizing.observe(stage);
  }

  colour(colours: Colours): void {
    this.colours = colours;
    this.cy.batch(() => {
      this.cy.nodes().forEach((node, state) => {
        const shade = shadeOf(colours, state);
        node.toggleClass("yes", shade === "yes").toggleClass("no", shade === "no");
      });
    });
  }

  select(state: number): void {
    this.cy.$(".chosen").removeClass("chosen");
    const node = this.cy.$id(`s${state}`);
    node.union(node.outgoers("edge")).addClass("chosen");
  }

  destroy(): void {
    this.resizing.disconnect();
    this.cy.destroy();
  }

  pan(x: number, y: number): void {
    this.cy.panBy({ x, y });
  }

  zoom(factor: number): void {
    this.cy.zoom({
      level: this.cy.zoom() * factor,
      renderedPosition: { x: this.cy.width() / 2, y: this.cy.height() / 2 },
    });
  }

  fit(): void {
    this.cy.fit(undefined, 24);
  }

  toSvg(): string {
    const places = this.cy
      .nodes()
      .map((node) => ({ x: Math.round(node.position("x")), y: Math.round(node.position("y")) }));
    const { x1, y1, w, h: height } = this.cy.nodes().boundingBox();
    const head = svg("marker", {
      id: "head",
      viewBox: "0 0 6 6",
      refX: 13,
      refY: 3,
      markerWidth: 6,
      markerHeight: 6,
      orient: "auto",
    });
    head.append(svg("path", { d: "M0 0L6 3L0 6z", fill: inks.edge }));
    const line = ([from, to, events]: StateGraph["edges"][number]) =>
      from !== to &&
      svg(
        "line",
        { x1: places[from]?.x, y1: places[from]?.y, x2: places[to]?.x, y2: places[to]?.y },
        svg("title", {}, events),
      );
    const dot = ({ label }: StateGraph["nodes"][number], state: number) =>
      svg(
        "circle",
        { cx: places[state]?.x, cy: places[state]?.y, r: 7, fill: inks[shadeOf(this.colours, state)] },
        svg("title", {}, label),
      );
    return new XMLSerializer().serializeToString(
      svg(
        "svg",
        { viewBox: [x1 - spacing, y1 - spacing, w + 2 * spacing, height + 2 * spacing].join(" ") },
        head,
        svg("g", { stroke: inks.edge, "stroke-opacity": 0.4, "marker-end": "url(#head)" }, this.graph.edges.map(line)),
        this.graph.nodes.map(dot),
      ),
    );
  }
}
