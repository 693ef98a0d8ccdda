import { button, download, h, signButton } from "../dom";

export interface Camera {
  pan(x: number, y: number): void;
  zoom(factor: number): void;
  fit(): void;
  toSvg(): string;
}

/** Gives a drawing its buttons and keys. */
export function viewport(stage: HTMLElement, camera: Camera, name: string): HTMLElement {
  const stride = 60;
  const pan = (x: number, y: number) => camera.pan.bind(camera, x * stride, y * stride);
  const [zoomIn, zoomOut] = [camera.zoom.bind(camera, 1.3), camera.zoom.bind(camera, 1 / 1.3)];
  const fit = camera.fit.bind(camera);
  const keys: Partial<Record<string, () => void>> = {
    ArrowLeft: pan(1, 0),
    ArrowRight: pan(-1, 0),
    ArrowUp: pan(0, 1),
    ArrowDown: pan(0, -1),
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    "0": fit,
  };
  stage.tabIndex = 0;
  stage.setAttribute("role", "group");
  stage.setAttribute("aria-label", `Picture of the ${name}. The arrow keys pan, plus and minus zoom, and 0 fits.`);
  stage.addEventListener("keydown", (event) => {
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : keys[event.key];
    if (action) event.preventDefault();
    action?.();
  });
  const save = () => {
    download(`${name}.svg`, camera.toSvg(), "image/svg+xml");
  };
  return h(
    "figure",
    { class: "viewport" },
    stage,
    h(
      "div",
      { class: "tools" },
      signButton("+", "Zoom in", zoomIn),
      signButton("−", "Zoom out", zoomOut),
      button("Fit", fit),
      button("SVG", save, { "aria-label": "Download as SVG", title: "Download as SVG" }),
    ),
  );
}
