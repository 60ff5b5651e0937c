// Cuts the parser and the module resolver out of ts-morph's compiler. Loading all 14 MB of ts-morph takes longer than
// the rest of a lint, and no type is ever checked.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { buildSync } from "esbuild";

/** The compiler's own source files to keep. Those of `services` give nodes their methods, and list a file's imports. */
const KEPT = /^\/\/ src\/(compiler\/|services\/(services|preProcess|types|utilities)\.ts)/;

function usedNames() {
  const sources = readdirSync("src", { recursive: true }).filter((path) => path.endsWith(".ts"));
  const texts = sources
    .map((path) => readFileSync(`src/${path}`, "utf8"))
    .filter((text) => /typescript\.js"/.test(text));
  return [...new Set(texts.flatMap((text) => text.match(/(?<=\bts\.)\w+/g) ?? []))].sort();
}

/** Splits the table of all 2,000 messages into variables, so that those that only the checker gives are dropped. */
function withSeparateMessages(code) {
  const declare = (table) => table.replace(/,?\n {2}(\w+): (?=diag\()/g, ";\nvar Diagnostics_$1 = /* @__PURE__ */ ");
  return code
    .replace(/^var Diagnostics = \{$([\s\S]*?)^\};$/m, (_, table) => declare(table))
    .replace(/\bDiagnostics\.(?=\w)/g, "Diagnostics_");
}

/** A module that exports each `ts.name` that src/ uses. */
export function typescriptParser() {
  const fromTsMorph = createRequire(createRequire(import.meta.url).resolve("ts-morph"));
  const compiler = readFileSync(fromTsMorph.resolve("@ts-morph/common/dist/typescript.js"), "utf8");
  // The compiler is one flat scope, with a comment at the start of each source file.
  const [head, ...files] = compiler.split(/^(?=\/\/ src\/)/m);
  const [licence, helpers] = head.split("var ts = {}; ((module) => {");
  const names = usedNames();
  // Exporting a name that is not declared is an error, so a change in that layout stops the build.
  const contents = `${helpers}${withSeparateMessages(files.filter((file) => KEPT.test(file)).join(""))}\nexport { ${names} };`;
  // Without `require`, the compiler makes no `sys` of its own, and reads files only through the host that it is given.
  const options = { bundle: true, write: false, format: "esm", minify: true, define: { require: "undefined" } };
  const [{ text }] = buildSync({ stdin: { contents }, logLevel: "error", ...options }).outputFiles;
  return `${licence}${text}`;
}
