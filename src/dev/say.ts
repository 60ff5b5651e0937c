import { colors } from "../diagnostics/format/colors.js";
import { UsageError } from "../diagnostics/usage-error.js";

/** All that dev says goes to stderr: on stdio, stdout belongs to the protocol. */
export function say(text: string): void {
  process.stderr.write(`${colors.cyan("mcpgen dev:")} ${text}\n`);
}

export function describeError(error: unknown): string {
  if (!(error instanceof UsageError)) return (error as Error).stack ?? String(error);
  return `${colors.red("error")}: ${error.message}${error.hint ? `\n${error.hint}` : ""}`;
}
