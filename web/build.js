// Writes widget.js, and the page as C++, into the folder given. That folder holds node_modules.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, extname, join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
const output = resolve(process.argv[2]);
const esbuild = createRequire(join(output, "package.json"))("esbuild");

function examplesIn(folder) {
  return readdirSync(join(here, "../examples", folder), { withFileTypes: true }).flatMap((entry) => {
    const path = folder + entry.name;
    if (entry.isDirectory()) return examplesIn(`${path}/`);
    const isWanted = /\.(smv|m?rr|bnet|xml|xta|tck|aut|ccs|q)$/.test(path);
    return isWanted ? [[path, readFileSync(join(here, "../examples", path), "utf8")]] : [];
  });
}

// Packages come from the build tree, even if there is another copy beside the sources.
const packages = {
  name: "packages",
  setup(build) {
    build.onResolve({ filter: /^[@a-z]/ }, ({ path, kind, resolveDir }) =>
      resolveDir.startsWith(output) ? undefined : build.resolve(path, { kind, resolveDir: output }),
    );
  },
};

async function bundled(entry, options) {
  const { outputFiles } = await esbuild.build({
    entryPoints: [join(here, "src", entry)],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    write: false,
    plugins: [packages],
    ...options,
  });
  return outputFiles[0].contents;
}

function literal(bytes) {
  const isPlain = (byte) => byte >= 32 && byte < 127 && !'"\\?'.includes(String.fromCharCode(byte));
  const escaped = (byte) => (isPlain(byte) ? String.fromCharCode(byte) : `\\${byte.toString(8).padStart(3, "0")}`);
  return `{"${Array.from(bytes, escaped).join("")}", ${bytes.length}}`;
}

/** The licences of the bundled packages ask that their notices go with each copy. */
function licences() {
  const lock = JSON.parse(readFileSync(join(here, "package-lock.json"), "utf8"));
  const shipped = Object.keys(lock.packages).filter(
    (path) => path && !lock.packages[path].dev && !/esbuild/.test(path),
  );
  const notice = (path) =>
    `${path.replace("node_modules/", "")}\n\n${readFileSync(join(output, path, "LICENSE"), "utf8")}`;
  return new TextEncoder().encode(shipped.map(notice).join("\n\n"));
}

const examples = JSON.stringify(JSON.stringify(Object.fromEntries(examplesIn("").sort())));
const page = {
  "index.html": readFileSync(join(here, "src/index.html")),
  "icon.svg": readFileSync(join(here, "src/icon.svg")),
  "page.js": await bundled("page.ts", { define: { EXAMPLES: examples } }),
  "page.css": await bundled("page.css"),
  "licences.txt": licences(),
};
const types = {
  ".html": "text/html",
  ".svg": "image/svg+xml",
  ".js": "text/javascript",
  ".css": "text/css",
  ".txt": "text/plain",
};
const rows = Object.entries(page).map(
  ([name, bytes]) => `{"${name}", "${types[extname(name)]}; charset=utf-8", ${literal(bytes)}},\n`,
);
writeFileSync(
  join(output, "assets.cpp"),
  `#include "assets.hpp"\nstd::span<const quia::serve::Asset> quia::serve::assets() {\n` +
    `static constexpr Asset all[] = {\n${rows.join("")}};\nreturn all;\n}\n`,
);

const style = JSON.stringify(new TextDecoder().decode(await bundled("widget.css")));
writeFileSync(join(output, "widget.js"), await bundled("widget.ts", { define: { STYLE: style } }));
