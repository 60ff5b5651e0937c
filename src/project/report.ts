// What a build tells its user.
import { join } from "node:path";
import { colors } from "../diagnostics/format/colors.js";
import { displayPath, plural } from "../diagnostics/format/display.js";
import { formatBriefly } from "../diagnostics/format/text.js";
import type { ManifestModel } from "../model/server.js";
import type { BuildResult } from "./build.js";
import { missingPackages, RUN_PACKAGES, readProjectPackage, SDK, TYPE_PACKAGES, versionOf } from "./packages.js";

const MAX_FILES_LISTED = 30;

const MODULE_STEP = [
  "npm pkg set type=module    # generated code is ES modules, and tsc needs to know",
  "# That breaks CommonJS code. If this package has any, move the manifest to a folder of its own instead.",
];

/** A path as it can be pasted into a shell. */
export function shellPath(path: string): string {
  const shown = displayPath(path);
  if (/^[\p{L}\p{N}_./\\:@-]+$/u.test(shown)) return shown;
  return /["$`!]/.test(shown) ? `'${shown.replaceAll("'", "'\\''")}'` : `"${shown}"`;
}

export function listFiles(verb: string, files: string[]): string[] {
  const lines = files.slice(0, MAX_FILES_LISTED).map((file) => `  ${colors.dim(verb)} ${displayPath(file)}`);
  return files.length > lines.length ? [...lines, `  and ${files.length - lines.length} more`] : lines;
}

/** Prints a build's outcome, and sets the exit status. */
export function printBuild(result: BuildResult, isCheck = false): void {
  const { diagnostics, model, changed, created } = result;
  const isStale = isCheck && changed.length + created.length > 0;
  const found = formatBriefly(diagnostics);
  if (found) console.log(found);
  if (!model) console.log(isCheck ? "Errors stopped the check." : "Nothing was built.");
  else if (isStale)
    console.log(
      [
        ...listFiles("stale", changed),
        ...listFiles("missing", created),
        "Run `mcpgen build`, and commit the result.",
      ].join("\n"),
    );
  else console.log(isCheck ? "Generated code is up to date." : describeBuild(model, result).join("\n"));
  if (!model || isStale) process.exitCode = 1;
}

export function countCapabilities({ tools, resources, resourceTemplates, prompts }: ManifestModel): string {
  return [
    plural(tools.length, "tool"),
    plural(resources.length + resourceTemplates.length, "resource"),
    plural(prompts.length, "prompt"),
  ].join(", ");
}

function describeBuild(model: ManifestModel, { created, changed, bundled }: BuildResult): string[] {
  const { project } = model;
  const generated = changed.length > 0 ? `${plural(changed.length, "file")} changed` : "up to date";
  const hasNewTest = created.some((file) => file.endsWith(".test.ts"));
  const server = shellPath(join(project.root, "dist", "server.js"));
  return [
    ...listFiles("created", created),
    `${colors.green(bundled ? "Built" : "Generated")} ${countCapabilities(model)}. ${displayPath(project.generatedDir)}: ${generated}.`,
    ...(bundled
      ? ["", "Run it:", `  node ${server}         serves stdio`, `  node ${server} --http  serves Streamable HTTP`]
      : []),
    ...leftToDo(project.root, hasNewTest ? [...TYPE_PACKAGES, "vitest"] : TYPE_PACKAGES),
  ];
}

/** What the user must still install or set, since their package.json is never edited. */
export function leftToDo(root: string, devPackages: readonly string[] = TYPE_PACKAGES): string[] {
  const { type, scripts, dependencies, devDependencies } = readProjectPackage(root) ?? {};
  const missing = missingPackages(root, [...RUN_PACKAGES, ...devPackages]);
  const undeclared = missing.filter((name) => !dependencies?.[name] && !devDependencies?.[name]);
  const install = (flag: string, names: readonly string[]): string[] => {
    const specs = names.filter((name) => undeclared.includes(name)).map((name) => `"${name}@${versionOf(name)}"`);
    return specs.length > 0 ? [`npm install ${flag}${specs.join(" ")}`] : [];
  };
  const steps = [
    ...(type === "module" ? [] : MODULE_STEP),
    ...(missing.length > 0 && undeclared.length === 0 ? ["npm install"] : []),
    ...install("", RUN_PACKAGES),
    ...install("--save-dev ", devPackages),
  ];
  if (missing.includes(SDK)) {
    steps.push(scripts?.build?.includes("mcpgen build") ? "npm run build" : "mcpgen build");
  }
  if (steps.length === 0) return [];
  return [
    "",
    "Left to do:",
    ...[...(root === process.cwd() ? [] : [`cd ${shellPath(root)}`]), ...steps].map((step) => `  ${step}`),
  ];
}
