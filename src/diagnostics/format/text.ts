import stringWidth from "fast-string-width";
import type { Diagnostic, Severity } from "../diagnostic.js";
import { colors } from "./colors.js";
import { displayPath, harmless, plural } from "./display.js";

const PAINT: Readonly<Record<Severity, (text: string) => string>> = {
  error: colors.red,
  warning: colors.yellow,
  info: colors.cyan,
};

/** How much of a line a frame shows, and how much of that comes before the column once the line is cut. */
const WINDOW = 120;
const LEAD = 40;

const BRIEF_PER_RULE = 5;

function codeFrame({ excerpt, line, column, endLine, endColumn, severity }: Diagnostic): string[] {
  if (excerpt === "") return [];
  const start = column - 1;
  const from = excerpt.length > WINDOW && start > WINDOW - LEAD ? start - LEAD : 0;
  const to = from + WINDOW;
  const end = endLine === line ? Math.min(endColumn - 1, to) : to;
  const show = (begin: number, stop: number): string => harmless(excerpt.slice(begin, stop).replaceAll("\t", "  "));
  const before = (from > 0 ? "…" : "") + show(from, start);
  const marked = show(start, end);
  const after = show(end, to) + (to < excerpt.length ? "…" : "");
  const underline = PAINT[severity]("^".repeat(Math.max(stringWidth(marked), 1)));
  return [
    `  ${colors.dim(`${line} |`)} ${before}${marked}${after}`,
    `  ${colors.dim(`${" ".repeat(String(line).length)} |`)} ${" ".repeat(stringWidth(before))}${underline}`,
  ];
}

function formatOne(diagnostic: Diagnostic): string {
  const { file, line, column, severity, rule, message, hint } = diagnostic;
  const where = `${harmless(displayPath(file))}:${line}:${column}`;
  return [
    `${colors.bold(where)} ${PAINT[severity](severity)} ${harmless(message)} ${colors.dim(`[${rule}]`)}`,
    ...codeFrame(diagnostic),
    ...(hint ? [`  ${colors.green("hint:")} ${harmless(hint)}`] : []),
  ].join("\n");
}

function summary(diagnostics: readonly Diagnostic[]): string {
  const counts = Object.entries(PAINT).flatMap(([severity, paint]) => {
    const { length } = diagnostics.filter((diagnostic) => diagnostic.severity === severity);
    return length > 0 ? [paint(plural(length, severity === "info" ? "note" : severity))] : [];
  });
  const fixable = diagnostics.filter(({ fix }) => fix).length;
  return `${counts.join(", ")}.${fixable > 0 ? ` \`mcpgen lint --fix\` mends ${fixable}.` : ""}`;
}

/** Each diagnostic with its code frame and hint, then a count. Ends with a newline, or is empty. */
export function formatText(diagnostics: readonly Diagnostic[]): string {
  return diagnostics.length === 0 ? "" : `${[...diagnostics.map(formatOne), summary(diagnostics)].join("\n\n")}\n`;
}

/** As `formatText`, with every error but only the first few other findings of each rule. */
export function formatBriefly(diagnostics: readonly Diagnostic[]): string {
  const counts = new Map<string, number>();
  const shown = diagnostics.filter(({ rule, severity }) => {
    counts.set(rule, (counts.get(rule) ?? 0) + 1);
    return severity === "error" || (counts.get(rule) ?? 0) <= BRIEF_PER_RULE;
  });
  if (shown.length === diagnostics.length) return formatText(diagnostics);
  const rest = `\`mcpgen lint\` shows the other ${diagnostics.length - shown.length}.`;
  return `${shown.map(formatOne).join("\n\n")}\n\n${summary(diagnostics)} ${rest}\n`;
}
