import { Command } from "commander";
import { PACKAGE } from "../package.js";
import { addBuildCommand } from "./build.js";
import { addDevCommand } from "./dev.js";
import { addDiffCommand } from "./diff.js";
import { addExportCommand } from "./export.js";
import { addImportCommand } from "./import.js";
import { addInitCommand } from "./init.js";
import { addLintCommand } from "./lint.js";
import { addRenameCommand } from "./rename.js";

/** Each command's file declares its options, and imports what does the work only once it runs. */
const COMMANDS: ((program: Command) => void)[] = [
  addInitCommand,
  addLintCommand,
  addBuildCommand,
  addDevCommand,
  addRenameCommand,
  addImportCommand,
  addDiffCommand,
  addExportCommand,
];

export function createProgram(): Command {
  const program = new Command("mcpgen")
    .description("Describe an MCP server in YAML, check its design, and compile it to typed TypeScript.")
    .version(PACKAGE.version)
    .showSuggestionAfterError()
    .exitOverride();
  for (const addCommand of COMMANDS) addCommand(program);
  return program;
}
