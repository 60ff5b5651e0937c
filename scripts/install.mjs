// Installs dependencies when any is missing, so that every npm script works in a fresh clone.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const { dependencies, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const names = Object.keys({ ...dependencies, ...devDependencies });
if (names.some((name) => !existsSync(`node_modules/${name}/package.json`))) {
  execSync("npm ci --include=dev --ignore-scripts", { stdio: "inherit" });
}
