// Lints and builds examples/docs, and calls it through the official client.
import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const EXAMPLE = "examples/docs";

for (const command of ["lint", "build"]) {
  console.log(`\n$ mcpgen ${command} ${EXAMPLE}`);
  execFileSync(process.execPath, ["dist/cli.js", command, EXAMPLE], { stdio: "inherit" });
}

const client = new Client({ name: "demo", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command: process.execPath, args: [`${EXAMPLE}/dist/server.js`] }));

console.log('\nThe model calls a tool: search_docs("roll back a release")');
const search = { name: "search_docs", arguments: { query: "roll back a release", limit: 1 } };
console.log(JSON.stringify((await client.callTool(search)).structuredContent, null, 2));

console.log("\nA bad call gets an error that it can act on:");
console.log((await client.callTool({ name: "search_docs", arguments: { query: 7 } })).content[0].text);

console.log("\nThe host reads a resource: docs://handbook/reimbursement");
console.log((await client.readResource({ uri: "docs://handbook/reimbursement" })).contents[0].text);

console.log('The user picks a prompt: review-code("Go", "security")');
const { messages } = await client.getPrompt({ name: "review-code", arguments: { language: "Go", focus: "security" } });
for (const { content } of messages) console.log(content.text ?? `[${content.resource.uri}]`);

await client.close();
