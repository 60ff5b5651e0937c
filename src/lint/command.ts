import { resolve } from "node:path";
import { formatJson } from "../diagnostics/format/json.js";
import { formatText } from "../diagnostics/format/text.js";
import { modelFromListing } from "../import/listing.js";
import { readText } from "../manifest/files.js";
import { Source } from "../manifest/source.js";
import { lint } from "./engine.js";

export interface LintOptions {
  format: "text" | "json";
  strict?: boolean;
}

export async function runLint(file: string | undefined, options: LintOptions): Promise<void> {
  const path = resolve(file ?? "mcpgen.yaml");
  const diagnostics = await lint(modelFromListing(new Source(path, readText(path))));
  process.stdout.write(
    options.format === "json" ? formatJson(diagnostics) : formatText(diagnostics) || "No problems found.\n",
  );
  const fails = diagnostics.some(({ severity }) => severity === "error" || (options.strict && severity === "warning"));
  if (fails) process.exitCode = 1;
}
