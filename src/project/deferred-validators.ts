// Spares a bundled server from parsing validators at start-up that it may never run.
import { readFileSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import type { Plugin } from "esbuild";

/** One validator, as templates/generated/validators.js.hbs writes it. */
const CHECK = /^(const check_\w+ = helpers\.lazy\(\(\) => )\{ (.*) \}\);$/gm;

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
  const deferred = source.replace(CHECK, (_all, head, body) => `${head}compile("${body.split(";").map(numberOf)}"));`);
  const scope = /const formats = ajvFormats\.fullFormats;$/m.test(source) ? "{ helpers, formats }" : "{ helpers }";
  return `import { compileFunction } from "node:vm";
const pieces = ${JSON.stringify([...pieces.keys()])};
function compile(numbers) {
  const body = numbers.split(",").map((number) => pieces[number]).join(";");
  return compileFunction(\`"use strict"; return (${scope}) => { \${body} };\`)()(${scope});
}
${deferred}`;
}

export function deferredValidatorsPlugin(generatedDir: string): Plugin {
  return {
    name: "deferred-validators",
    setup(bundler) {
      bundler.onLoad({ filter: /generated[\\/]validators\.js$/ }, ({ path }) => {
        if (dirname(path) !== realpathSync(generatedDir)) return;
        return { contents: deferValidators(readFileSync(path, "utf8")) };
      });
    },
  };
}
