// npm run bench [-- server|cli [SECTION…]]: measures mcpgen beside its peers, which are installed here only.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { cpus } from "node:os";

const here = (path) => new URL(path, import.meta.url);
const halves = ["server", "cli"].filter((half) => existsSync(here(`${half}/index.mjs`)));
const [chosen, ...sections] = process.argv.slice(2);
if (chosen && !halves.includes(chosen)) {
  console.error(`Usage: npm run bench -- [${halves.join("|")}] [SECTION…]`);
  process.exit(2);
}

const { dependencies } = JSON.parse(readFileSync(here("package.json"), "utf8"));
if (Object.keys(dependencies).some((name) => !existsSync(here(`node_modules/${name}`)))) {
  execSync("npm ci --ignore-scripts", { cwd: here("."), stdio: "inherit" });
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const half of chosen ? [chosen] : halves) {
  const { default: measure } = await import(here(`${half}/index.mjs`));
  await measure(sections);
}
