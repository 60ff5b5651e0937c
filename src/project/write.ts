import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../diagnostics/usage-error.js";

/** Absolute path to new content, or to `null` for a file to remove. */
export type Changes = ReadonlyMap<string, string | Uint8Array | null>;

const STAGED = ".mcpgen-new";
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Makes all the changes or none. New content is first written beside its place, so that the slow part, which a full
 * disk or a kill may cut short, touches no real file. Removals go first, which lets a rename change only case.
 * Gives a function that takes the changes back.
 */
export function commitChanges(changes: Changes): () => void {
  const undo: (() => void)[] = [];
  const rollBack = (): void => undo.toReversed().forEach(attempt);
  const folders = new Set<string>();
  // With a listener, a signal waits for this synchronous work instead of ending the process halfway.
  const hold = (): void => {};
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    const writes = [...changes].flatMap(([file, content]) => {
      if (content === null) return [];
      if (!folders.has(dirname(file))) {
        folders.add(dirname(file));
        const created = mkdirSync(dirname(file), { recursive: true });
        if (created) undo.push(() => rmSync(created, { recursive: true }));
      }
      undo.push(() => rmSync(file + STAGED, { force: true }));
      writeFileSync(file + STAGED, content, { mode: statSync(file, { throwIfNoEntry: false })?.mode });
      return [file];
    });
    for (const [file, content] of changes) {
      if (content !== null) continue;
      undo.push(restorer(file));
      rmSync(file, { force: true });
    }
    for (const file of writes) {
      undo.push(restorer(file));
      renameSync(file + STAGED, file);
    }
    return rollBack;
  } catch (error) {
    rollBack();
    throw new UsageError(`Nothing was changed, because a file could not be written: ${(error as Error).message}`);
  } finally {
    for (const signal of SIGNALS) process.off(signal, hold);
  }
}

function restorer(file: string): () => void {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return () => rmSync(file, { force: true });
  const before = readFileSync(file);
  return () => writeFileSync(file, before, { mode: stats.mode });
}

/** One step that cannot be undone must not stop the rest. */
function attempt(step: () => void): void {
  try {
    step();
  } catch {}
}
