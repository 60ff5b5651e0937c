// The operator's settings. An empty variable counts as unset.
import { StartupError } from "../errors.js";

export type Environment = Readonly<Record<string, string | undefined>>;

export function readFlag(env: Environment, name: string): boolean {
  const text = env[name]?.trim() ?? "";
  if (/^(?:true|1|yes|on)$/i.test(text)) return true;
  if (/^(?:false|0|no|off|)$/i.test(text)) return false;
  throw new StartupError(`${name} must be true or false, not "${text}".`);
}

/** A misspelt value must not pass for "unset". */
export function readChoice(env: Environment, name: string, choices: readonly string[]): string | undefined {
  const text = env[name]?.trim();
  if (!text || choices.includes(text)) return text || undefined;
  throw new StartupError(`${name} must be ${choices.join(" or ")}, or unset; it is "${text}".`);
}

export function readInteger(env: Environment, name: string, fallback: number, least = 1, most = 2 ** 31 - 1): number {
  const text = env[name]?.trim();
  if (!text) return fallback;
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new StartupError(`${name} must be a whole number from ${least} to ${most}, not "${text}".`);
}

/** Items are parted by spaces or commas. */
export function readList(env: Environment, name: string): string[] {
  return env[name]?.split(/[\s,]+/).filter(Boolean) ?? [];
}
