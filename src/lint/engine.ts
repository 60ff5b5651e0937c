import type { Diagnostic, Severity } from "../diagnostics/diagnostic.js";
import type { Location } from "../diagnostics/text-file.js";
import { locate } from "../manifest/source.js";
import type { Loaded } from "../model/loaded.js";
import type { ServerModel } from "../model/server.js";
import type { Finding, LintInput, Rule } from "./rule.js";
import { RULES } from "./rules/index.js";

function spot({ file, line, column }: Location): string {
  return `${file}:${line}:${column}`;
}

function byPosition(a: Diagnostic, b: Diagnostic): number {
  return a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1;
}

function severityOf(rule: Rule, finding: Finding, setting: Severity | undefined): Severity {
  // A setting moves a rule's complaints. Its passing remarks stay remarks.
  return finding.severity === "info" ? "info" : (setting ?? finding.severity ?? rule.severity);
}

function* runRules(model: ServerModel): Iterable<Diagnostic> {
  const input: LintInput = { model };
  for (const rule of RULES) {
    const setting = rule.structural ? undefined : model.lint.rules[rule.id];
    if (setting === "off") continue;
    for (const finding of rule.check(input)) {
      const { at, subject, message, hint, fix } = finding;
      if (!rule.structural && subject?.allow[rule.id]?.trim()) continue;
      yield {
        ...("source" in at ? locate(at) : at),
        rule: rule.id,
        severity: severityOf(rule, finding, setting),
        message,
        hint,
        subject: subject && { kind: subject.kind, name: subject.name },
        fix,
      };
    }
  }
}

/** Everything that is wrong with a server, the faults of its source included, in order of position. */
export async function lint({ model, diagnostics }: Loaded): Promise<Diagnostic[]> {
  // One slip gets one diagnostic: what the loader left out is not also reported as missing.
  const faulty = new Set(diagnostics.filter(({ severity }) => severity === "error").map(spot));
  const found = model ? [...runRules(model)].filter((diagnostic) => !faulty.has(spot(diagnostic))) : [];
  return [...diagnostics, ...found].sort(byPosition);
}
