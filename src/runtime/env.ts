import type { Catalog } from "./catalog.js";
import { StartupError } from "./errors.js";
import { type Fields, own } from "./json.js";
import type { Environment } from "./process/environment.js";
import { Redactor } from "./redact.js";
import { explainIssues } from "./validation/explain.js";
import { fromText } from "./validation/from-text.js";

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
