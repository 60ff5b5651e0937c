const TASKS = { extensions: { "io.modelcontextprotocol/tasks": {} } };

export const CAN_ASK = { elicitation: {} };
export const CAN_RUN_TASKS = { ...CAN_ASK, ...TASKS };

/** One request of the modern era, with nothing done for it: the test plays the client's part in every round. */
export async function send(url, method, params, { token, capabilities = CAN_ASK } = {}) {
  const name = params.name ?? params.uri ?? params.taskId;
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": capabilities,
  };
  const response = await fetch(url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": method,
      ...(name && { "mcp-name": name }),
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } }),
  });
  return response.json();
}

/** A handler file. Fixtures are bundled without a type check, so it needs no types. */
export function handler(source, imports = "") {
  return `import { PublicError, contents, image } from "../generated/index.js";\n${imports}\nexport default ${source};\n`;
}
