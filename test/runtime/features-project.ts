import { buildProject, HEADER } from "../support/project.js";
import { handler } from "./raw.js";

const MANIFEST = String.raw`${HEADER}  pageSize: 3
  instructions: Use it well.
  cache: { ttl: 1m, scope: public }
tools:
  echo:
    description: Get the arguments back.
    effect: read
    input:
      count: { type: integer, default: 3, description: A count }
      constructor?: string, An ordinary name
  get_user:
    description: Get a user.
    effect: read
    links: [note]
    input:
      broken?: boolean, Whether to return a bad user
    output:
      name: string, The name
      nickname?: string, The nickname
  list_numbers:
    description: List some numbers.
    effect: read
    output: integer[]
  get_link:
    description: Get a link.
    effect: read
    links: [note]
    input:
      uri: string, Where it points
  get_chart:
    description: Get a chart, step by step.
    effect: read
    ui: chart
  get_stub:
    description: Get nothing yet.
    effect: read
  update_notes:
    description: Update the notes.
    effect: update
resources:
  chart:
    uri: ui://chart
    description: The chart's page.
    mimeType: text/html;profile=mcp-app
    text: <p>A chart</p>
    cache: { ttl: 5m, scope: public }
  note:
    uri: notes://{folder}/{name}{?limit,raw}
    description: One note.
    subscribe: true
    list: true
    params:
      folder: { enum: [home, hobby, work], description: The folder }
      name: { type: string, complete: true, description: The name }
      limit?: integer, A limit
      raw?: boolean, Whether to send bytes
  note-count:
    uri: notes://{folder}/count
    description: How many notes a folder has.
  diary:
    uri: diary://today
    description: Today's page.
    text: Dear diary
    subscribe: true
    scopes: [diary]
prompts:
  plan:
    description: Plan some days.
    arguments:
      days?: integer, How many days
      note?: string, A note to read first
    messages:
      - resource: "{{#if note}}notes://home/{{note}}{{/if}}"
      - user: Plan {{#if days}}{{days}} days{{else}}today{{/if}} <now> \{{days}}.
  double:
    description: Double a number.
    arguments:
      value: integer, The number
`;

export function buildFeaturesProject() {
  return buildProject({
    "mcpgen.yaml": MANIFEST,
    "src/tools/echo.ts": handler("(input) => JSON.stringify(input)"),
    "src/tools/get_user.ts": handler(`({ broken }, { attach, link }) => {
      attach(link("note", { folder: "home", name: "a b/c" }, { title: "Her note" }));
      return { name: broken ? 5 : "Ann", nickname: null, passwordHash: "x" };
    }`),
    "src/tools/list_numbers.ts": handler("() => [1, 2]"),
    "src/tools/get_link.ts": handler('({ uri }) => ({ type: "resource_link", name: "link", uri })'),
    "src/tools/get_chart.ts": handler(
      `async (_, { progress, logToClient }) => {
        for (const step of [1, 1, 0, 2]) progress(step, 2);
        logToClient("debug", "quiet");
        logToClient("error", "loud");
        await sleep(30);
        return ["A chart:", image(new Uint8Array([1, 2, 3]).subarray(1), "image/png")];
      }`,
      'import { setTimeout as sleep } from "node:timers/promises";',
    ),
    "src/tools/update_notes.ts": handler(`(_, { notify }) => {
      notify.resourceUpdated("diary");
      for (const name of ["other", "watched"]) notify.resourceUpdated("note", { folder: "home", name });
      notify.resourcesChanged();
      return "done";
    }`),
    "src/resources/note.ts": `${handler(`(params) => {
        if (params.name === "missing") return undefined;
        if (params.name === "crash") throw new Error("a private detail");
        return params.raw ? contents({ body: new Uint8Array([255]), mimeType: "image/png" }) : params;
      }`)}
      export const list = () => ["a", "b", "c d"].map((name) => ({ name, params: { folder: "home", name } }));
      export const complete = { name: (typed, _ctx, { folder }) => Array.from({ length: 150 }, (_, n) => folder + typed + n) };`,
    "src/resources/note-count.ts": handler('() => "3"'),
    "src/prompts/double.ts": handler(
      '({ value }) => ["Double it.", { role: "assistant", content: String(value + value) }]',
    ),
  });
}
