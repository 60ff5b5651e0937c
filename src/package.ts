import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** mcpgen's own folder. Both this file and every bundle in dist/ are one level below it. */
export const PACKAGE_ROOT: string = fileURLToPath(new URL("..", import.meta.url));

interface PackageJson {
  version: string;
  files: string[];
  dependencies: Record<string, string>;
  devDependencies: Record<string, string>;
  [key: string]: unknown;
}

export const PACKAGE: PackageJson = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
