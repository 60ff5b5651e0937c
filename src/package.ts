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

/** The first line of a new manifest, which gives editors its schema. */
export const SCHEMA_LINE = "# yaml-language-server: $schema=./node_modules/mcpgen/schema/manifest.schema.json\n";
