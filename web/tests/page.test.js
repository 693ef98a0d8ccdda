import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { build, endless, launch, scratch, serve, switches } from "./support.js";

/** What a user does, and sees. Each look waits until it is true. */
class User {
  constructor(page) {
    this.page = page;
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }
  field(label) {
    return this.page.getByLabel(label, { exact: true });
  }
  view(name) {
    return this.page.getByRole("tab", { name }).click();
  }
  async example(path, view) {
    await this.click("Examples");
    await this.page.getByRole("dialog").getByText(path, { exact: true }).click();
    if (view) await this.view(view);
  }
  async upload(name, text) {
    await this.page
      .locator("input[type=file]")
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    await this.sees("nav", name);
  }
  async append(editor, text) {
    await this.field(editor).press("Control+End");
    await this.page.keyboard.insertText(text);
  }
  /** What is out of date does not count. */
  sees(selector, hasText) {
    const fresh = this.page.locator(":not([aria-busy], [aria-busy] *)");
    return this.page.locator(selector, { hasText }).and(fresh).first().waitFor();
  }
  async download(name) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.click(name)]);
    return readFileSync(await file.path(), "utf8");
  }
}

describe("the page", () => {
  let server;
  let browser;
  before(async () => ([server, browser] = await Promise.all([serve(), launch()])));
  after(() => Promise.all([server.stop(), browser.close()]));

  /** No task may raise an error in the page, or ask anything of another address. */
  async function visit(address, steps) {
    const context = await browser.newContext({ viewport: { width: 1300, height: 900 } });
    context.setDefaultTimeout(120_000);
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
    try {
      await page.goto(address);
      const user = new User(page);
      await user.sees(".tally");
      await steps(user, page);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  }
  const task = (name, steps) => it(name, () => visit(server.address, steps));

  task("opens each example with questions that make sense", async (user, page) => {
    await user.click("Examples");
    const paths = await page.getByRole("dialog").locator("code").allTextContents();
    await page.keyboard.press("Escape");
    assert.ok(paths.includes("timed/crossing.xml"));
    for (const path of paths) {
      await user.example(path);
      for (const [view, ready] of [
        ["Wizard", ".verdict > *"],
        ["Causes", ".content > *"],
        ["Graph", ".viewport"],
        ["Check", ".tally"],
      ]) {
        await user.view(view);
        await user.sees(`.panel ${ready}`);
        assert.deepEqual(await page.locator(".message.error").allTextContents(), [], `${path}: ${view}`);
      }
    }
  });

  task("highlights, marks errors in place, and says when verdicts are out of date", async (user, page) => {
    await user.sees(".code-keyword", "constraints:");
    await user.sees(".tally", "1 holds, 2 fail");
    await user.append("Model", "    Veg+ >> Pyke+\n");
    await user.sees(".model .cm-lintRange-error", "Pyke");
    await user.sees(".problems", /line 22.*Pyke/);
    await user.sees(".answer > .message", "has changed");
    await page.keyboard.press("Control+z");
    await user.append("Requirements", "\nEF Weed+");
    await user.sees(".requirements .cm-lintRange-error", "Weed");
    await page.keyboard.press("Control+Enter");
    await user.sees(".tally", "1 holds, 2 fail, 1 in error");
  });

  task("builds a nested sentence, and follows the model", async (user) => {
    await user.example("borana/fire.rr", "Wizard");
    await user.field("Pattern").selectOption("may follow");
    await user.sees(".verdict", "Fill each slot");
    await user.click("Sh+");
    await user.sees(".sentence", "After any Tr-, Sh+ may follow.");
    await user.click("Nest a pattern in S");
    await user.field("Pattern in S").and(user.page.locator("select")).selectOption("must last");
    await user.sees(".formula", "AG((Tr-) -> EF (AG (Sh+)))");
    await user.sees(".verdict .badge", "fails");
    await user.field("Condition S.P").focus();
    await user.click("or");
    await user.click("Gr+");
    await user.sees(".sentence", "Sh+ || Gr+ must last for ever");
    await user.sees(".verdict .badge", "holds");
    await user.click("Add to the requirements");
    await user.sees(".requirements", "After any {Tr-} {{Sh+ || Gr+} must last for ever} may follow.");
    await user.append("Model", "    Sh- >> Gr-\n");
    await user.sees(".verdict .badge", "fails");
  });

  task("adds a requirement that is part of another, and adds it once", async (user, page) => {
    await user.upload("m.smv", "MODULE main VAR x : boolean; y : boolean;");
    await user.append("Requirements", "EF x & y");
    for (const text of ["EF x", "EF x", "EF y"]) {
      const file = { name: "r.txt", mimeType: "text/plain", buffer: Buffer.from(text) };
      await page.locator("input[type=file]").setInputFiles(file);
    }
    await user.sees(".requirements", "EF y");
    assert.equal(await user.download("Download the requirements"), "EF x & y\nEF x\nEF y\n");
  });

  task("gives a sentence a scope and a time bound, and draws its timeline", async (user) => {
    await user.example("timed/door.xta", "Wizard");
    await user.sees(".story", "the window is over");
    await user.sees(".trace svg", "Closing");
    assert.match(await user.download("Download as SVG"), /^<svg[^]*Closing/);
    await user.field("To time").fill("7");
    await user.sees(".verdict .badge", "holds");
    await user.field("Scope").selectOption({ label: "after Q" });
    await user.click("alarm");
    await user.sees(".sentence", /^After alarm, if .* within 7\.$/);
    await user.field("From time").fill("8");
    await user.sees(".details .error", "lower bound");
  });

  task("steps through a trace with its causes marked", async (user) => {
    await user.upload(
      "m.smv",
      "MODULE main VAR n : 0..3; ASSIGN init(n) := 0; next(n) := (n + 1) mod 4; INVARSPEC n < 2",
    );
    await user.sees(".steps .marked.current", "2");
    await user.sees(".caption", "To blame here: n = 2");
    await user.click("Previous step");
    await user.sees(".caption", /^Step 1 n = 1$/);
    await user.field("Step").press("Home");
    await user.sees(".caption", "Step 0");
  });

  task("goes from a failure to its causes", async (user) => {
    await user.example("crossing/crossing.rr", "Check");
    await user.click("Find the causes");
    await user.sees(".viewport svg", "Cause 2: 5 events, in 3 orders");
    await user.sees(".cause .events .marked", "Gf");
    await user.field("Effect").fill("Broken+");
    await user.field("Effect").press("Enter");
    await user.sees(".cause summary", /^Cause 1Gf1 order$/);
  });

  task("colours, pans and zooms a state graph", async (user, page) => {
    await user.example("locks.smv", "Graph");
    await user.sees(".legend", /6 states.*5 with.*1 without/);
    const stuck = page.locator(".node", { hasText: "a.state=waiting, b.state=waiting" });
    await stuck.click();
    await user.sees(".inspector", /^failsleft = by_a, right = by_b/);
    const start = await stuck.boundingBox();
    await page.mouse.down();
    await page.mouse.move(start.x - 100, start.y, { steps: 3 });
    await page.mouse.up();
    assert.ok((await stuck.boundingBox()).x < start.x - 100);
    await page.keyboard.press("+");
    assert.ok((await stuck.boundingBox()).width > 1.2 * start.width);
    await user.field("Colour by").fill("AG left = by_a");
    await user.click("Draw");
    await user.sees(".inspector .holds");
    const green = await stuck.locator("path").getAttribute("fill");
    assert.equal((await user.download("Download as SVG")).split(green).length - 1, 1);
  });

  task("draws two thousand states, and a part of more", async (user) => {
    await user.upload("large.rr", switches(11));
    await user.view("Graph");
    await user.sees(".legend", "2,048 states, 11,264 edges");
    await user.field("Colour by").fill("EF (v0- & v1-)");
    await user.click("Draw");
    await user.sees(".legend", "512 with");
    await user.click("R1 v0+");
    await user.sees(".inspector", /^failsv0\+, v1-/);
    const places = (await user.download("Download as SVG")).match(/<circle cx="\d+" cy="\d+"/g);
    assert.equal(new Set(places).size, 2048);
    await user.view("Check");
    await user.upload("huge.rr", switches(13));
    await user.view("Graph");
    await user.sees(".content .error", "limit the depth");
    await user.field("Depth").fill("1");
    await user.click("Draw");
    await user.sees(".legend", /14 states.*more beyond/);
  });

  task("splits and merges components by clicking", async (user, page) => {
    await user.view("Components");
    await user.sees(".components", "1 component.");
    await user.click("Veg+");
    await user.sees(".components", "2 components");
    await page.locator(".node", { hasText: "#3" }).click();
    await user.click("dead ends");
    await user.sees(".components", /^3 components.*#220 states.*#41 state.*dead end#56 states/);
    await user.click("Veg-");
    await user.sees(".message", "splits nothing");
    await page.locator(".node", { hasText: "#4" }).click();
    await page.getByRole("checkbox", { name: "#5" }).press("Space");
    await user.click("Merge");
    await user.sees(".components", /^2 components.*#67 states/);
    await user.click("Undo");
    await user.sees(".components", "3 components");
  });

  task("simulates by keyboard alone", async (user, page) => {
    await user.example("causes/small.aut");
    await page.keyboard.press("Alt+6");
    await user.sees(".options", /^a/);
    for (let tabs = 0; tabs < 40 && !(await page.locator(".options :focus").count()); ++tabs)
      await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await user.sees(".options", /^b.*c.*h/);
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await user.sees(".message", "dead end");
    await user.sees(".steps .events", "eventah");
    await page.keyboard.press("Enter");
    await user.sees(".steps .events", /^eventa$/);
  });

  task("shows progress, stays usable, and cancels", async (user) => {
    await user.upload("long.smv", endless);
    await user.sees(".progress", "checking property 2 of 2");
    await user.view("Simulate");
    await user.sees(".steps", "quick");
    await user.view("Wizard");
    await user.sees(".verdict", "Fill each slot");
    await user.field("Condition P").fill("n = !0ud60_0");
    await user.sees(".sentence", "n = !0ud60_0 can occur");
    await user.page.locator(".progress button:visible").waitFor();
    await user.page.keyboard.press("Escape");
    await user.sees(".verdict", "unknown");
    await user.view("Check");
    await user.click("Cancel");
    await user.sees(".property", /^unknown.*interrupted/);
    await user.sees(".property", "holdsquick");
  });

  task("loses nothing in a reload", async (user, page) => {
    await user.example("locks.smv", "Wizard");
    await user.append("Model", "-- mine");
    await user.append("Requirements", "EF left = by_b");
    await user.field("Condition S").fill("a.state = waiting");
    const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await ground();
    await user.click("Switch between light and dark");
    await page.reload();
    await user.sees(".sentence", "in response a.state = waiting");
    await user.sees(".requirements", "EF left = by_b");
    await user.sees("nav", "lake.rr×locks.smv •");
    assert.notEqual(await ground(), light);
    await user.example("locks.smv");
    assert.match(await user.download("Save"), /^-- Two workers[^]*-- mine$/);
  });

  it("saves a file from the command line, and keeps both sides of a conflict", async () => {
    const text = '#include "n.h"\r\nMODULE main VAR x : 0..3;\r\n';
    const path = scratch({ "m.smv": text, "n.h": "#define N 4", "m.q": "/* a\nnote */\nAG x < N" });
    const own = await serve(path("m.smv"), path("n.h"), path("m.q"));
    await visit(own.address, async (user, page) => {
      await user.sees(".tally", /^1 holds$/);
      await user.append("Model", "-- one\n");
      await user.sees("nav", "m.smv •");
      await page.keyboard.press("Control+s");
      await user.sees("nav", "m.smv×");
      assert.equal(readFileSync(path("m.smv"), "utf8"), `${text}-- one\r\n`);
      writeFileSync(path("m.smv"), `${text}-- theirs`);
      await user.append("Model", "-- two");
      await user.click("Save");
      await user.sees(".notices", "has changed on the disk");
      await page.reload();
      await user.sees(".model", "-- theirs");
      await user.click("m-2.smv •");
      await user.sees(".model", "-- two");
    }).finally(own.stop);
  });

  task("keeps names and labels as text", async (user, page) => {
    const label = "</text><script>fault()</script><img src=x>&lt;";
    await user.upload("<b>.aut", `des (0, 2, 3)\n(0, "${label}", 1)\n(1, "end", 2)\n`);
    await user.append("Requirements", "[true*.end]false");
    await user.click("Check");
    await user.sees(".steps", label);
    await user.click("Find the causes");
    await user.sees(".cause", label);
    for (const [view, selector] of [
      ["Graph", ".viewport"],
      ["Wizard", ".palette"],
      ["Simulate", ".options"],
    ]) {
      await user.view(view);
      await user.sees(`.panel ${selector}`, "<script>fault()</script>");
      assert.equal(await page.locator("main script, main img[src=x]").count(), 0);
    }
    await user.view("Graph");
    assert.match(await user.download("Download as SVG"), /&lt;script&gt;fault/);
  });

  task("runs the wizard as a notebook widget", async (user, page) => {
    await page.route("**/widget.js", (route) => route.fulfill({ path: join(build, "web/widget.js") }));
    await page.evaluate(async () => {
      const listeners = new Set();
      const model = {
        on: (_, listener) => listeners.add(listener),
        off: (_, listener) => listeners.delete(listener),
        set: (name, value) => (document.body.dataset[name] = value),
        save_changes: () => undefined,
        async send({ id, request }) {
          const body = JSON.stringify({ ...request, model: { name: "m.smv", text: "MODULE main VAR x : boolean;" } });
          const response = await fetch("ask", {
            method: "POST",
            headers: { "Content-Type": "application/json" },
            body,
          });
          const reply = JSON.parse((await response.text()).trim().split("\n").at(-1));
          for (const listener of [...listeners]) listener({ id, reply });
        },
      };
      document.body.replaceChildren();
      (await import(new URL("widget.js", location.href))).default.render({ model, el: document.body });
    });
    await user.click("!x");
    await user.sees(".verdict .badge", "holds");
    const traits = await page.evaluate(() => ({ ...document.body.dataset }));
    assert.deepEqual(traits, { sentence: "{!x} can occur.", formula: "EF (!x)", result: "holds" });
  });
});
