import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const build = process.env.QUIA_BUILD ?? join(root, "build/release");

/** A folder with these files, which is removed when the process ends. */
export function scratch(files) {
  const folder = mkdtempSync(join(tmpdir(), "quia-test-"));
  process.once("exit", () => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return (name) => join(folder, name);
}

export async function serve(...words) {
  const child = spawn(join(build, "quia"), ["serve", "--port", "0", ...words], { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(child, "exit");
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  assert.match(String(address), /^http:/);
  return { address, stop: () => (child.kill(), ended) };
}

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Rules for `count` free switches, so 2^count states. */
export function switches(count) {
  const names = Array.from({ length: count }, (_, index) => `v${index}`);
  const rules = names.map((name) => `  ${name}- >> ${name}+\n`);
  return `variables:\n${names.map((name) => `  ${name}-: a switch\n`).join("")}rules:\n${rules.join("")}`;
}

/** The first property is decided at once. The counterexample to the second has 2^60 steps. */
export const endless = `MODULE main
VAR quick : boolean; n : unsigned word[60];
ASSIGN init(quick) := TRUE; next(quick) := quick; init(n) := 0ud60_0; next(n) := n + 0ud60_1;
INVARSPEC quick
INVARSPEC n != !0ud60_0
`;
