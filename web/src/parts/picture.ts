import { h } from "../dom";
import { type Camera, viewport } from "./viewport";

/** A picture that Graphviz has laid out, to pan and zoom. */
export class Picture implements Camera {
  readonly element: HTMLElement;
  /** By their names in DOT. */
  readonly nodes = new Map<string, SVGGElement>();
  onPick?: (name: string, event: MouseEvent) => void;
  private readonly drawing: SVGSVGElement;
  private readonly stage: HTMLElement;
  private view = { x: 0, y: 0, scale: 1 };

  /** A picture that does not fill its pane leaves the plain wheel to scroll the page. */
  constructor(source: string, name: string, fills = false) {
    const parsed = new DOMParser().parseFromString(source, "image/svg+xml");
    this.drawing = document.importNode(parsed.documentElement, true) as unknown as SVGSVGElement;
    for (const title of this.drawing.querySelectorAll("title")) {
      if (title.parentElement?.classList.contains("node"))
        this.nodes.set(title.textContent, title.parentNode as SVGGElement);
      title.remove();
    }
    this.stage = h("div", { class: "stage" }, this.drawing);
    this.element = viewport(this.stage, this, name);
    this.element.classList.toggle("fills", fills);
    this.followPointer();
    this.stage.addEventListener("wheel", (event) => {
      if (!fills && !event.ctrlKey) return;
      event.preventDefault();
      const box = this.stage.getBoundingClientRect();
      const [x, y] = [event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2];
      this.zoom(Math.exp(-event.deltaY / 500), x, y);
    });
  }

  pan(x: number, y: number): void {
    this.look({ ...this.view, x: this.view.x + x, y: this.view.y + y });
  }

  /** About a point, given from the centre. */
  zoom(factor: number, x = 0, y = 0): void {
    const scale = Math.min(Math.max(this.view.scale * factor, 0.25), 60);
    const change = scale / this.view.scale;
    this.look({ scale, x: x + (this.view.x - x) * change, y: y + (this.view.y - y) * change });
  }

  fit(): void {
    this.look({ x: 0, y: 0, scale: 1 });
  }

  toSvg(): string {
    const copy = this.drawing.cloneNode(true) as SVGSVGElement;
    copy.removeAttribute("style");
    return new XMLSerializer().serializeToString(copy);
  }

  private look(view: typeof this.view): void {
    this.view = view;
    this.drawing.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`;
  }

  private followPointer(): void {
    const slack = 4;
    let travelled = 0;
    let last: PointerEvent | undefined;
    this.stage.addEventListener("pointerdown", (event) => {
      [travelled, last] = [0, event];
    });
    this.stage.addEventListener("pointermove", (event) => {
      if (!last || event.buttons !== 1) return;
      const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
      [travelled, last] = [travelled + Math.hypot(x, y), event];
      if (travelled > slack) this.stage.setPointerCapture(event.pointerId);
      this.pan(x, y);
    });
    this.stage.addEventListener("pointerup", () => (last = undefined));
    this.stage.addEventListener("click", (event) => {
      for (const [name, node] of this.nodes) {
        if (travelled <= slack && node.contains(event.target as Node)) this.onPick?.(name, event);
      }
    });
  }
}
