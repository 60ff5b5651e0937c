import { writeFileSync } from "node:fs";
import type { Diagnostic, TextEdit } from "../diagnostics/diagnostic.js";
import { UsageError } from "../diagnostics/usage-error.js";
import { readText } from "../manifest/files.js";

function overlap(a: TextEdit, b: TextEdit): boolean {
  return a.file === b.file && a.start <= b.end && b.start <= a.end;
}

/** Writes each fix whole or not at all; one that touches another waits for the next pass. Gives how many it made. */
export function applyFixes(diagnostics: readonly Diagnostic[]): number {
  const edits: TextEdit[] = [];
  let count = 0;
  for (const { fix } of diagnostics) {
    if (!fix || fix.some((edit) => edits.some((taken) => overlap(edit, taken)))) continue;
    edits.push(...fix);
    count++;
  }
  for (const file of new Set(edits.map((edit) => edit.file))) {
    const text = readText(file);
    let fixed = "";
    let done = 0;
    for (const edit of edits.filter((edit) => edit.file === file).sort((a, b) => a.start - b.start)) {
      fixed += text.slice(done, edit.start) + edit.text;
      done = edit.end;
    }
    try {
      writeFileSync(file, fixed + text.slice(done));
    } catch (error) {
      throw new UsageError(`Cannot write ${file}: ${(error as Error).message}.`);
    }
  }
  return count;
}
