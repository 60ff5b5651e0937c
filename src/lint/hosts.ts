// What hosts are reported to refuse or cut. docs/lint.md says where each figure comes from.
import type { ServerModel } from "../model/server.js";

export interface Host {
  label: string;
  toolName?: { pattern: RegExp; allowed: string };
  maxNameLength?: number;
  /** What the host puts before a tool's name, which counts towards `maxNameLength`. */
  prefix?: (server: string) => string;
  parameterName?: { pattern: RegExp; allowed: string };
  maxTools?: number;
  maxTextLength?: number;
  refusesRootComposition?: boolean;
  needsItems?: boolean;
  needsStrictSchemas?: boolean;
  needsOpenapiSchemas?: boolean;
}

const PLAIN_NAME = { pattern: /^[\w-]*$/, allowed: "ASCII letters, digits, `_` and `-`" };

const ANTHROPIC: Host = {
  label: "the Anthropic API",
  toolName: PLAIN_NAME,
  maxNameLength: 128,
  parameterName: { pattern: /^[\w.-]{1,64}$/, allowed: "1 to 64 ASCII letters, digits, `_`, `.` and `-`" },
  refusesRootComposition: true,
};

const OPENAI: Host = { label: "OpenAI", toolName: PLAIN_NAME, maxNameLength: 64, maxTools: 128 };

export const HOSTS: Readonly<Record<string, Host>> = {
  anthropic: ANTHROPIC,
  "claude-code": {
    ...ANTHROPIC,
    label: "Claude Code",
    maxNameLength: 64,
    prefix: (server) => `mcp__${server}__`,
    maxTextLength: 2048,
  },
  openai: OPENAI,
  "openai-strict": { ...OPENAI, label: "OpenAI's strict mode", refusesRootComposition: true, needsStrictSchemas: true },
  gemini: {
    label: "Gemini",
    toolName: { pattern: /^[A-Za-z_][\w.:-]*$/, allowed: "a letter or `_`, then ASCII letters, digits and `_.:-`" },
    maxNameLength: 128,
    parameterName: { pattern: /^[A-Za-z_]\w{0,63}$/, allowed: "ASCII identifiers of at most 64 characters" },
    maxTools: 512,
    needsOpenapiSchemas: true,
  },
  cursor: { label: "Cursor", maxNameLength: 60, prefix: (server) => server },
  vscode: { label: "VS Code", maxTools: 128, needsItems: true },
};

/** The others refuse what is ordinary elsewhere: optional parameters, or a hyphen in a parameter's name. */
const DEFAULT_HOSTS: readonly string[] = ["anthropic", "claude-code", "openai", "cursor", "vscode"];

export function hostsOf(model: ServerModel): Host[] {
  return [...new Set(model.lint.hosts ?? DEFAULT_HOSTS)].flatMap((id) => HOSTS[id] ?? []);
}

/** Such as "Claude Code, Cursor and OpenAI". Starting `Intl.ListFormat` would cost more than most rules do. */
export function nameHosts(hosts: readonly Host[]): string {
  return hosts
    .map(({ label }) => label)
    .join(", ")
    .replace(/, (?!.*, )/, " and ");
}
