// Rewrites the two generated files that grow with a manifest, so that a bundled server starts sooner.
import { readFileSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import type { Plugin } from "esbuild";
import { stringLiteral } from "../emit/escape.js";
import type { ManifestModel, Tool } from "../model/server.js";

/** One validator, as templates/generated/validators.js.hbs writes it. */
const CHECK = /^(const check_\w+ = )helpers\.lazy\(\(\) => \{ (.*) \}\);$/gm;

/** One capability's listing, as emit/catalog.ts writes it. No text in it holds a line break. */
const LISTING = /^ {6}listing: \{\r?\n {8}name: (".*"),\r?\n(?: {8}.*\r?\n)* {6}\},/gm;

/**
 * V8 scans even the functions that nobody calls, so each validator is kept as text and compiled on first use.
 * Most of Ajv's statements recur, so the text is cut at each semicolon and every piece is kept once.
 */
function deferValidators(source: string): string {
  const pieces = new Map<string, number>();
  const numberOf = (piece: string): number => {
    if (!pieces.has(piece)) pieces.set(piece, pieces.size);
    return pieces.get(piece) as number;
  };
  const deferred = source.replace(CHECK, (_all, head, body) => `${head}defer("${body.split(";").map(numberOf)}");`);
  const scope = /const formats = ajvFormats\.fullFormats;$/m.test(source) ? "{ helpers, formats }" : "{ helpers }";
  return `import { compileFunction } from "node:vm";
const pieces = ${JSON.stringify([...pieces.keys()])};
function compile(numbers) {
  const body = numbers.split(",").map((number) => pieces[number]).join(";");
  return compileFunction(\`"use strict"; return (${scope}) => { \${body} };\`)()(${scope});
}
const defer = (numbers) => helpers.lazy(() => compile(numbers));
${deferred}`;
}

/** V8 reads JSON several times as fast as the same object in code. */
function listingsAsJson(source: string, tools: Tool[]): string {
  const listings = new Map(tools.map(({ name, listing }) => [stringLiteral(name), listing]));
  return source.replace(LISTING, (written, name) => {
    const listing = written.includes("\n        inputSchema: ") && listings.get(name);
    return listing ? `listing: JSON.parse(${stringLiteral(JSON.stringify(listing))}),` : written;
  });
}

export function quickStartPlugin({ project, tools }: ManifestModel): Plugin {
  return {
    name: "quick-start",
    setup(bundler) {
      bundler.onLoad({ filter: /generated[\\/](validators\.js|catalog\.ts)$/ }, ({ path }) => {
        if (dirname(path) !== realpathSync(project.generatedDir)) return;
        const source = readFileSync(path, "utf8");
        if (path.endsWith(".js")) return { contents: deferValidators(source) };
        return { contents: listingsAsJson(source, tools), loader: "ts" };
      });
    },
  };
}
