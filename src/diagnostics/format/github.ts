// Workflow commands, which GitHub Actions shows as annotations on the changed lines.
import type { Diagnostic } from "../diagnostic.js";
import { harmless, repositoryPath } from "./display.js";

function escapeData(text: string): string {
  return harmless(text).replaceAll("%", "%25");
}

function escapeProperty(value: string | number): string {
  return escapeData(String(value)).replaceAll(":", "%3A").replaceAll(",", "%2C");
}

function annotation({ file, line, column, endLine, endColumn, rule, severity, message, hint }: Diagnostic): string {
  // GitHub takes columns only within one line.
  const range = endLine === line ? { col: column, endColumn } : { endLine };
  const properties = Object.entries({ file: repositoryPath(file), line, ...range, title: rule })
    .map(([name, value]) => `${name}=${escapeProperty(value)}`)
    .join(",");
  return `::${severity === "info" ? "notice" : severity} ${properties}::${escapeData(message)}%0A${escapeData(hint)}\n`;
}

export function formatGithub(diagnostics: readonly Diagnostic[]): string {
  return diagnostics.map(annotation).join("");
}
