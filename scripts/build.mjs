// Builds the CLI and the library entry into dist/. Packages under `dependencies` stay external; the rest are
// inlined, since one file loads several times faster than their many.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { prebuild } from "./prebuild.mjs";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist", { recursive: true, force: true });
prebuild();
await build({
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts", "dev-launcher": "src/dev/launcher.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Their ES modules can be split, so that a command loads only the part that it uses.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js", yaml: "./node_modules/yaml/browser/index.js" },
  // yaml is a dependency only because the library's types mention it.
  external: Object.keys(dependencies).filter((name) => name !== "yaml"),
  // Inlined CommonJS packages still call `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as $createRequire } from "node:module";\nconst require = $createRequire(import.meta.url);',
  },
  logLevel: "warning",
});
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], { stdio: "inherit" });
