import type { UsageError } from "../usage-error.js";
import { colors } from "./colors.js";

export function formatUsageError({ message, hint }: UsageError): string {
  return `${colors.red("error")}: ${message}${hint ? `\n${hint}` : ""}`;
}
