import type { Catalog } from "./catalog.js";
import { StartupError } from "./errors.js";
import { type Fields, own } from "./json.js";
import { Redactor } from "./redact.js";
import { explainIssues } from "./validation/explain.js";
import { fromText } from "./validation/from-text.js";

export type Environment = Readonly<Record<string, string | undefined>>;

/** The variables that the manifest declares, converted and checked. An empty one counts as unset. */
export function readEnv({ schema, validate, secrets }: Catalog["env"], source: Environment): Fields {
  const set = Object.keys(schema.properties ?? {}).flatMap((name) => {
    const text = own(source, name);
    return text ? [[name, text]] : [];
  });
  const env = fromText(Object.fromEntries(set), schema);
  const issues = validate(env);
  if (!issues) return env;
  const problems = explainIssues(issues, { schema, value: env, secrets, redactor: new Redactor() });
  throw new StartupError(`The environment is not as the manifest's \`env\` requires:\n${problems}`);
}

/** One of the server's own settings. A misspelt value must not pass for "off". */
export function readSetting(source: Environment, name: string, allowed: readonly string[]): string | undefined {
  const value = source[name];
  if (!value || allowed.includes(value)) return value || undefined;
  throw new StartupError(`${name} must be ${allowed.join(" or ")}, or unset; it is ${JSON.stringify(value)}.`);
}
