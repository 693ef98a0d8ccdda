import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { build, endless, root, scratch, serve } from "./support.js";

describe("the server", () => {
  const text = "MODULE main VAR x : boolean; INVARSPEC x";
  const path = scratch({ "m.smv": text, "other.h": "#error a secret" });
  let server;
  before(async () => (server = await serve(path("m.smv"))));
  after(() => server.stop());

  /** With a body it is a POST. `onLine` sees each line as it comes. */
  async function send(target, { body, headers, onLine, ...more } = {}) {
    const post = body !== undefined && { method: "POST", headers: { "Content-Type": "application/json", ...headers } };
    const sent = request(new URL(target, server.address), { headers, agent: false, ...post, ...more });
    sent.end(body === undefined || typeof body === "string" ? body : JSON.stringify(body));
    const [response] = await once(sent, "response");
    let received = "";
    for await (const part of response) {
      received += part;
      onLine?.(JSON.parse(received.split("\n")[0] || "{}"));
    }
    const reply = () => JSON.parse(received.trim().split("\n").at(-1));
    return { status: response.statusCode, headers: response.headers, text: received, reply };
  }
  const status = async (...what) => (await send(...what)).status;

  it("prints a loopback address with a token that is new each time", async () => {
    assert.match(server.address, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
    const other = await serve();
    await other.stop();
    assert.notEqual(new URL(other.address).pathname, new URL(server.address).pathname);
  });

  it("listens on loopback alone", { skip: process.platform !== "linux" }, () => {
    const port = Number(new URL(server.address).port).toString(16).toUpperCase().padStart(4, "0");
    const rows = readFileSync("/proc/net/tcp", "utf8").split("\n");
    const listening = rows
      .map((row) => row.trim().split(/\s+/))
      .filter((row) => row[1]?.endsWith(port) && row[3] === "0A");
    assert.deepEqual(
      listening.map((row) => row[1]),
      [`0100007F:${port}`],
    );
  });

  it("serves the page under a policy that allows nothing from elsewhere", async () => {
    const page = await send("");
    assert.match(page.text, /page\.js/);
    assert.match(page.headers["content-security-policy"], /default-src 'none'; script-src 'self';/);
  });

  it("needs the token", async () => {
    const wrong = new URL(server.address).pathname.replace(/.\/$/, "x/");
    for (const target of ["/", "/page.js", wrong]) assert.equal(await status(target), 403);
    assert.equal(await status(`${wrong}files`, { body: "" }), 403);
  });

  it("checks Host and Origin", async () => {
    const { host } = new URL(server.address);
    assert.equal(await status("", { headers: { Host: "localhost:9" } }), 200);
    for (const Host of ["site.example", "127.0.0.1.site.example", "localhost:1.site.example"])
      assert.equal(await status("", { headers: { Host } }), 403);
    assert.equal(await status("files", { body: {}, headers: { Origin: `http://${host}` } }), 200);
    for (const Origin of ["http://site.example", "http://127.0.0.1:1", "null"])
      assert.equal(await status("files", { body: "", headers: { Origin } }), 403);
  });

  it("takes only plain JSON of a stated and limited size", async () => {
    const refusal = (headers, more) => status("ask", { body: "", headers, ...more });
    assert.equal(await refusal({ "Content-Length": 33 << 20 }), 413);
    assert.equal(await refusal({ "Content-Length": "9".repeat(30) }), 413);
    assert.equal(await refusal({ "Transfer-Encoding": "chunked" }), 411);
    assert.equal(await refusal({ "Content-Encoding": "gzip" }), 415);
    assert.equal(await refusal({ "Content-Type": "text/plain" }), 415);
    assert.equal(await refusal({}, { method: "PUT" }), 405);
    for (const target of ["ask", "save", "cancel"])
      assert.equal((await send(target, { body: "{" })).reply().errors.length, 1);
  });

  it("closes the connection after a refusal", async () => {
    const { port, host, pathname } = new URL(server.address);
    const socket = connect(port, "127.0.0.1");
    let received = "";
    socket
      .on("error", () => undefined)
      .once("data", () => socket.write(`GET ${pathname} HTTP/1.1\r\nHost: ${host}\r\n\r\n`));
    socket.on("data", (part) => (received += part)).write(`GET / HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
    await new Promise((resolve) => socket.on("close", resolve));
    assert.deepEqual(received.match(/HTTP\/1\.1 \d+/g), ["HTTP/1.1 403"]);
  });

  it("reads and writes only the files that it was given", async () => {
    assert.deepEqual((await send("files", { body: {} })).reply().files, [{ name: "m.smv", text }]);
    for (const target of ["other.h", "m.smv", "..%2fother.h"]) assert.equal(await status(target), 404);
    const model = { name: path("m.smv"), text: `#include "${path("other.h")}"` };
    assert.match((await send("ask", { body: { ask: "check", model } })).reply().errors[0].message, /is not open$/);
    for (const name of ["other.h", path("other.h")]) {
      const saved = await send("save", { body: { name, text: "", before: "#error a secret" } });
      assert.match(saved.reply().errors[0].message, /not named on the command line/);
    }
  });

  it("saves with the file's own permissions, and never over a change", async () => {
    const save = async (before) => (await send("save", { body: { name: "m.smv", text: "new", before } })).reply();
    chmodSync(path("m.smv"), 0o600);
    writeFileSync(path("m.smv"), "changed");
    assert.match((await save(text)).errors[0].message, /has changed/);
    assert.equal(readFileSync(path("m.smv"), "utf8"), "changed");
    assert.deepEqual((await save("changed")).errors, []);
    assert.equal(readFileSync(path("m.smv"), "utf8"), "new");
    assert.equal(statSync(path("m.smv")).mode & 0o777, 0o600);
  });

  it("answers the manual's request", async () => {
    const [, body] = /```json\n([^]*?)```/.exec(readFileSync(join(root, "docs/workbench.md"), "utf8"));
    const { formula, properties } = (await send("ask", { body })).reply();
    assert.deepEqual([formula, properties[0].result], ["EF (EG x)", "holds"]);
  });

  it("answers beside a long check, and cancels that", async () => {
    let long;
    const { job } = await new Promise((onLine) => {
      long = send("ask", { body: { ask: "check", model: { name: "m.smv", text: endless } }, onLine });
    });
    const short = await send("ask", { body: { ask: "check", model: { name: "m.smv", text } } });
    assert.equal(short.reply().properties[0].result, "fails");
    await send("cancel", { body: { job } });
    assert.match((await long).text, /interrupted/);
  });

  it("refuses a missing file, and a port that is taken", () => {
    const run = (...words) =>
      spawnSync(join(build, "quia"), ["serve", ...words], { encoding: "utf8", timeout: 60_000 });
    for (const [words, error] of [
      [[path("none.smv")], /cannot read .*none\.smv/],
      [["--port", new URL(server.address).port], /cannot listen on port/],
    ]) {
      const { status, stderr } = run(...words);
      assert.equal(status, 2);
      assert.match(stderr, error);
    }
  });
});
