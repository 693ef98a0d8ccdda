/** Two ways to draw a state graph: with every label in place, or as dots when it is large. */

import cytoscape from "cytoscape";

import { h, svg } from "../dom";
import { Picture } from "../parts/picture";
import { type Camera, viewport } from "../parts/viewport";
import type { StateGraph } from "../protocol";
import { placesOf, type Point } from "./layers";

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
const spacing = 22;

/** Cytoscape takes seconds over ten thousand edges. They are only a haze, so they are painted once, to lie behind it. */
function hazeOf(graph: StateGraph, places: Point[]): HTMLCanvasElement {
  const [width, height] = [Math.max(...places.map(({ x }) => x)) + 1, Math.max(...places.map(({ y }) => y)) + 1];
  const scale = 1600 / Math.max(width, height);
  const canvas = h("canvas", { class: "haze", width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const pen = canvas.getContext("2d");
  if (!pen) return canvas;
  Object.assign(pen, { strokeStyle: inks.edge, globalAlpha: Math.min(0.4, 15 / Math.sqrt(graph.edges.length)) });
  for (const ends of graph.edges) {
    pen.beginPath();
    for (const place of [places[ends[0]], places[ends[1]]]) if (place) pen.lineTo(place.x * scale, place.y * scale);
    pen.stroke();
  }
  return canvas;
}

function edgeElement([from, to]: StateGraph["edges"][number]): cytoscape.ElementDefinition[] {
  return from === to ? [] : [{ data: { source: `s${from}`, target: `s${to}` } }];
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
    const size = isDense ? 16 : 12;
    const places = placesOf(graph).map(({ x, y }) => ({ x: x * spacing, y: y * spacing }));
    this.cy = cytoscape({
      elements: [
        ...graph.nodes.map(({ initial, dead }, state) => ({
          data: { id: `s${state}`, state, initial, dead },
          position: places[state],
        })),
        ...(isDense ? [] : graph.edges.flatMap(edgeElement)),
      ],
      style: [
        { selector: "core", style: { "outside-texture-bg-opacity": 0 } as cytoscape.Css.Core },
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
          style: {
            "curve-style": "straight",
            "target-arrow-shape": "triangle",
            "line-opacity": 0.5,
            "arrow-scale": 0.6,
          },
        },
        { selector: "node.chosen", style: { "border-width": 4, "border-color": inks.chosen, "z-index": 2 } },
        {
          selector: "edge.chosen",
          style: {
            "arrow-scale": 1,
            width: 2.5,
            "line-opacity": 1,
            "line-color": inks.chosen,
            "target-arrow-color": inks.chosen,
            "z-index": 1,
          },
        },
      ],
      container: stage,
      layout: { name: "preset", fit: false },
      // While the view moves, a copy of it is moved instead of drawing it anew.
      textureOnViewport: true,
      autoungrabify: true,
      autounselectify: true,
      boxSelectionEnabled: false,
      minZoom: 0.02,
      maxZoom: 6,
    });
    if (isDense) {
      const haze = hazeOf(graph, places);
      stage.prepend(haze);
      this.cy.on("viewport", () => {
        const { x, y } = this.cy.pan();
        haze.style.transform = `translate(${x}px, ${y}px) scale(${this.cy.zoom()})`;
      });
    }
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
    this.cy.edges(".chosen").remove();
    this.cy.nodes(".chosen").removeClass("chosen");
    const steps = this.cy.add(this.graph.edges.filter(([from]) => from === state).flatMap(edgeElement));
    steps.union(this.cy.$id(`s${state}`)).addClass("chosen");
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
    this.cy.fit(undefined, 44);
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
