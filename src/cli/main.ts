import { CommanderError } from "commander";
import { formatUsageError } from "../diagnostics/format/usage.js";
import { UsageError } from "../diagnostics/usage-error.js";
import { createProgram } from "./program.js";

export async function main(): Promise<void> {
  // A reader such as `head` may close the pipe early, which is no failure.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") process.exit();
    throw error;
  });

  try {
    await createProgram().parseAsync();
  } catch (error) {
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
    if (error instanceof UsageError) {
      console.error(formatUsageError(error));
    } else if (!(error instanceof CommanderError)) {
      console.error(error);
    }
  }
}
