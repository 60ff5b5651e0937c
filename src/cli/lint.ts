import { type Command, Option } from "commander";
import type { LintOptions } from "../lint/command.js";

export function addLintCommand(program: Command): void {
  program
    .command("lint")
    .description("Check a manifest with its handlers, a saved listing, or a running server.")
    .argument("[file]", "a manifest or a listing (default: mcpgen.yaml)")
    .addOption(new Option("--format <format>", "how to print findings").choices(["text", "json"]).default("text"))
    .option("--strict", "fail on warnings too")
    .action(async (file: string | undefined, options: LintOptions) => {
      const { runLint } = await import("../lint/command.js");
      await runLint(file, options);
    });
}
