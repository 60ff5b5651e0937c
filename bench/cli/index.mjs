// The CLI beside its peers, as whole processes.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { printTable, round } from "../report.mjs";
import dev from "./dev.mjs";
import { handlers, makeProject, manifest, openApi, writeFiles } from "./inputs.mjs";
import { mcpgen, measure, peer, runNode } from "./measure.mjs";

const FIRST_TOOL = "get_active_billing_invoice";
const GENERATE = mcpgen("build", "--no-bundle");

const fresh = (files, args) => ({ prepare: () => makeProject(files), args });

/** A job in a project that has been built, and that `edit` then changes before each run. */
function again(files, args, edit = () => {}) {
  const folder = makeProject(files);
  runNode(args[1] === "build" ? args : GENERATE, folder);
  const prepare = (turn) => {
    edit(folder, turn);
    return folder;
  };
  return { prepare, args };
}

const editHandler = (folder, turn) => appendFileSync(join(folder, `src/tools/${FIRST_TOOL}.ts`), `// ${turn}\n`);
const narrowed = (text, turn = 0) => text.replace("maxLength: 20\n", `maxLength: ${19 - turn}\n`);
const editTool = (text) => (folder, turn) => writeFiles(folder, { "mcpgen.yaml": narrowed(text, turn) });

function peers() {
  const [large, small] = [{ "mcpgen.yaml": manifest(1000) }, { "mcpgen.yaml": manifest(50), ...handlers(50) }];
  const api = { "api.yaml": openApi(1000), ".spectral.yaml": "extends: spectral:oas\n" };
  const spectral = ["Spectral", fresh(api, peer("@stoplight/spectral-cli/dist/index.js", "lint", "api.yaml"))];
  const generate = peer("openapi-mcp-generator/bin/openapi-mcp-generator.js", "-i", "api.yaml", "-o", "out");
  const generator = ["openapi-mcp-generator", fresh(api, generate)];
  const node = ["a bare Node start", fresh({}, ["-e", ""])];
  const rows = [
    ["`lint`, 1,000 tools", fresh(large, mcpgen("lint")), spectral],
    ["`build --no-bundle`, 1,000 tools, first", fresh(large, GENERATE), generator],
    ["The same, after a one-tool edit", again(large, GENERATE, editTool(large["mcpgen.yaml"])), generator],
    ["`lint`, 50 tools with handlers, first", fresh(small, mcpgen("lint")), node],
    ["The same, after a handler edit", again(small, mcpgen("lint"), editHandler), node],
    ["`build`, 50 tools with handlers, first", fresh(small, mcpgen("build")), node],
    ["The same, after a handler edit", again(small, mcpgen("build"), editHandler), node],
    ["The same, after a one-tool edit", again(small, mcpgen("build"), editTool(small["mcpgen.yaml"])), node],
  ];
  printTable("Whole processes, in ms", [
    ["", "mcpgen", "Beside", "Its time", "mcpgen's time ÷ its"],
    ...rows.map(([label, job, [name, other]]) => {
      const [ours, theirs] = measure([job, other], 5);
      return [label, round(ours.ms), name, round(theirs.ms), (ours.ms / theirs.ms).toFixed(2)];
    }),
  ]);
}

function jobsAt(size) {
  const text = manifest(size);
  const project = { "mcpgen.yaml": text, ...handlers(size) };
  const listing = { "listing.json": runNode(mcpgen("export", "listing"), makeProject(project)).stdout };
  return {
    "`lint`, with handlers": fresh(project, mcpgen("lint")),
    "`lint` of a listing": fresh(listing, mcpgen("lint", "listing.json")),
    "`build`, first": fresh(project, mcpgen("build")),
    "`import` of OpenAPI": fresh({ "api.yaml": openApi(size) }, mcpgen("import", "api.yaml")),
    "`import` of a listing": fresh(listing, mcpgen("import", "listing.json")),
    "`diff`": { ...fresh({ "mcpgen.yaml": narrowed(text), "old.yaml": text }, mcpgen("diff", "old.yaml")), status: 1 },
    "`rename`": fresh(project, mcpgen("rename", FIRST_TOOL, "get_first_invoice")),
    "`export html`": fresh(project, mcpgen("export", "html")),
    "`export markdown`": fresh(project, mcpgen("export", "markdown")),
  };
}

function growth() {
  const sizes = [50, 500, 5000];
  const jobs = sizes.map(jobsAt);
  printTable("Ten times the input: time in ms, and peak memory in MB", [
    ["", ...sizes.map((size) => `${round(size)} tools`), "Last step: time", "Memory"],
    ...Object.keys(jobs[0]).map((label) => {
      const costs = measure(
        jobs.map((atSize) => atSize[label]),
        3,
      );
      const cells = costs.map(({ ms, megabytes }) => `${round(ms)} ms, ${round(megabytes)} MB`);
      return [label, ...cells, ...["ms", "megabytes"].map((key) => `${(costs[2][key] / costs[1][key]).toFixed(1)}x`)];
    }),
  ]);
}

const SECTIONS = { peers, growth, dev };

export default async function run(chosen) {
  for (const [name, section] of Object.entries(SECTIONS)) {
    if (chosen.length === 0 || chosen.includes(name)) await section();
  }
}
