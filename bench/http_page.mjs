// Times the workbench in Chromium: from a change in the wizard to its verdict, and the frames of a large graph.
import { launch, scratch, serve, switches } from "../web/tests/support.js";

function spread(times) {
  const sorted = [...times].sort((a, b) => a - b);
  const at = (share) => sorted[Math.floor(share * (sorted.length - 1))].toFixed(0);
  return `${sorted.length} | ${at(0.5)} | ${at(0.95)} | ${at(1)}`;
}

/** Runs in the page. It tries each pattern, and times each until the frame that shows its verdict. */
async function timeWizard() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const verdict = document.querySelector(".verdict");
  const settled = async (change) => {
    const start = performance.now();
    await new Promise((resolve) => {
      const observer = new MutationObserver(() => verdict.ariaBusy || resolve(observer.disconnect()));
      observer.observe(verdict, { attributes: true });
      change();
    });
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
  };
  const conditions = all(".chips button").map((chip) => chip.textContent);
  const chooser = () => document.querySelector("select[aria-label=Pattern]");
  const times = [];
  let turn = 0;
  for (const { value } of [...chooser().options]) {
    await settled(() => Object.assign(chooser(), { value }).dispatchEvent(new Event("change")));
    let time;
    for (const input of all(".draft input.condition")) {
      input.value = conditions[(turn += 3) % conditions.length];
      time = await settled(() => input.dispatchEvent(new Event("input")));
    }
    if (verdict.querySelector(".holds, .fails")) times.push([time, document.querySelector(".sentence").textContent]);
    // As a user would, it lets the run and its picture arrive.
    await new Promise((resolve) => setTimeout(resolve, 50));
    await new Promise((resolve) => setTimeout(resolve, document.querySelector(".trace [open]") ? 300 : 20));
  }
  return times;
}

/** Runs in the page. It sends an event for each frame, and gives the times between frames. */
async function timeFrames(kind) {
  const canvas = document.querySelector(".canvas canvas:not(.haze)");
  const { x, y } = canvas.getBoundingClientRect();
  const at = (frame) => ({
    bubbles: true,
    cancelable: true,
    buttons: 1,
    clientX: x + 10 + frame,
    clientY: y + 10 + frame,
  });
  const times = [];
  if (kind === "pan") canvas.dispatchEvent(new MouseEvent("mousedown", at(0)));
  for (let frame = 1, last = await new Promise(requestAnimationFrame); frame <= 120; ++frame) {
    const wheel = { ...at(200), deltaY: frame <= 60 ? -7 : 6 };
    canvas.dispatchEvent(kind === "pan" ? new MouseEvent("mousemove", at(frame)) : new WheelEvent("wheel", wheel));
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  if (kind === "pan") canvas.dispatchEvent(new MouseEvent("mouseup", at(120)));
  return times;
}

const server = await serve(scratch({ "large.rr": switches(11) })("large.rr"));
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1400, height: 860 } });
  await page.goto(server.address);
  const start = performance.now();
  await page.getByRole("tab", { name: "Graph" }).click();
  await page.getByText("2,048 states").waitFor();
  console.log(`2,048 states are on show after ${((performance.now() - start) / 1000).toFixed(1)} s.\n`);
  console.log("| ms | samples | median | 95% | most |\n| --- | --- | --- | --- | --- |");
  for (const kind of ["pan", "zoom"]) {
    await page.waitForTimeout(2000);
    const before = await page.locator(".canvas").screenshot();
    console.log(`| a frame, to ${kind} | ${spread(await page.evaluate(timeFrames, kind))} |`);
    if (before.equals(await page.locator(".canvas").screenshot())) throw new Error(`the graph did not ${kind}`);
  }

  await page.getByRole("tab", { name: "Wizard" }).click();
  const times = [];
  for (let example = 0, count = 1; example < count; ++example) {
    await page.getByRole("button", { name: "Examples" }).click();
    const entries = page.locator(".examples button");
    count = await entries.count();
    await entries.nth(example).click();
    await page.locator(".verdict:not([aria-busy]) > *").first().waitFor();
    times.push(...(await page.evaluate(timeWizard)));
  }
  console.log(`| a verdict in the wizard | ${spread(times.map(([time]) => time))} |\n`);
  for (const [time, sentence] of times.sort((a, b) => b[0] - a[0]).slice(0, 3))
    console.log(`${time.toFixed(0)} ms: ${sentence}`);
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
