import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { jsonLines } from "../support/clients.js";
import { buildProject, HEADER, makeFolder } from "../support/project.js";
import { handler } from "./raw.js";

const MANIFEST = `${HEADER}  cache: { ttl: 1m, scope: public }
env:
  EFFECTS_FILE: string, Where effects are recorded
  API_KEY?: { type: string, secret: true, description: A key }
scopes:
  read: Read secrets
  write: { description: Write, implies: [read] }
  admin: { description: Everything, implies: [write] }
tools:
  get_caller:
    description: Get the caller.
    effect: read
  get_report:
    description: Get the report.
    effect: read
    scopes: [read]
  get_quote:
    description: Get a quote.
    effect: read
    rateLimit: 2/min
  get_crash:
    description: Get a crash.
    effect: read
  create_item:
    description: Create an item.
    effect: create
    scopes: [write]
    rateLimit: false
    input:
      id: string, The item
      login?:
        description: A login
        fields:
          password: { type: string, minLength: 6, secret: true, description: Its password }
  update_item:
    description: Update an item, slowly.
    effect: update
    timeout: 150ms
    input:
      id: string, The item
  create_export:
    description: Create an export, until it is cancelled.
    effect: create
  delete_item:
    description: Delete an item.
    effect: delete
    scopes: [write]
    confirm: Delete {{id}}{{#if pin}} with its PIN{{/if}}?
    input:
      id: string, The item
      pin?: { type: string, secret: true, description: A PIN }
  send_item:
    description: Send an item.
    effect: send
    confirm: { fallback: host }
    input:
      id: string, The item
  send_parcel:
    description: Send a parcel to an address that the user gives.
    effect: send
    input:
      id: string, The parcel
    asks:
      address:
        message: Where to?
        fields:
          city: { type: string, minLength: 2, description: The city }
resources:
  vault:
    uri: vault://{shelf}
    description: A shelf of the vault.
    scopes: [read]
    subscribe: true
    cache: { ttl: 1m, scope: public }
    params:
      shelf: { enum: [gold, silver], description: The shelf }
prompts:
  open-vault:
    description: Look into the vault.
    messages:
      - resource: vault://gold
  private-review:
    description: Review in private.
    scopes: [read]
    messages:
      - user: Review it.
`;

const SLEEP = 'import { setTimeout as sleep } from "node:timers/promises";';
const RECORD = handler('({ id }, { app }) => { app.record(id); return "done"; }');

/** A server with every guard. Each write that runs adds its id to a file, which is the proof that it ran. */
export function buildGuardedProject() {
  return buildProject({
    "mcpgen.yaml": MANIFEST,
    "src/setup.ts": `import { appendFileSync } from "node:fs";
      import { PublicError } from "./generated/index.js";
      export default ({ env }) => ({ record: (id) => appendFileSync(env.EFFECTS_FILE, JSON.stringify({ id }) + "\\n") });
      export const aroundCall = (call, ctx, next) => {
        if (call.input.id === "frozen") throw new PublicError("The hook refused this " + call.effect + ".");
        return next();
      };`,
    "src/tools/get_caller.ts": handler('(_, { auth }) => JSON.stringify([auth.subject, auth.can("read")])'),
    "src/tools/get_report.ts": handler('() => "the report"'),
    "src/tools/get_quote.ts": handler('() => "a quote"'),
    "src/tools/get_crash.ts": handler(
      '(_, { env }) => { throw new Error("postgres://app:hunter22@db/x refused " + env.API_KEY); }',
    ),
    "src/tools/create_item.ts": RECORD,
    "src/tools/delete_item.ts": RECORD,
    "src/tools/send_item.ts": RECORD,
    "src/tools/update_item.ts": handler(
      'async ({ id }, { app }) => { await sleep(300); app.record(id); return "done"; }',
      SLEEP,
    ),
    "src/tools/create_export.ts": handler(
      'async (_, { app, signal }) => { app.record("export"); await sleep(30_000, 0, { signal }); return "done"; }',
      SLEEP,
    ),
    "src/tools/send_parcel.ts": handler(`async (input, { app, ask }) => {
      input.id = input.id.toUpperCase();
      const address = await ask("address").catch(() => undefined);
      if (address) app.record(input.id + " to " + address.city);
      return "done";
    }`),
    "src/resources/vault.ts": handler('({ shelf }) => "bars of " + shelf'),
  });
}

/** Files for one run of that server: the `env` that names them, and what they hold. */
export function makeRecords() {
  const folder = makeFolder();
  const env = { EFFECTS_FILE: join(folder, "effects"), MCP_AUDIT_FILE: join(folder, "audit"), API_KEY: "sk-live-1234" };
  const read = (file) => (existsSync(file) ? jsonLines(readFileSync(file, "utf8")) : []);
  return { env, effects: () => read(env.EFFECTS_FILE).map(({ id }) => id), audit: () => read(env.MCP_AUDIT_FILE) };
}
