// What every server does, whatever framework it is in.
export const size = Number(process.env.BENCH_SIZE);
export const numbers = Array.from({ length: size }, (_, index) => index);
export const info = { name: "bench", version: "1.0.0", description: "Prices orders." };
/** Whether to serve URI templates, a prompt and more tools as well. */
export const withExtras = process.env.BENCH_EXTRAS === "true";
export const overHttp = process.argv.includes("--http");

export const describe = (index) => `Get the price of an order of product ${index}. Use it before the order is placed.`;
export const price = ({ id, quantity }) => ({ id, total: quantity * 7 });
export const note = ({ id }) => `Note ${id}`;
export const review = ({ topic }) => `Review ${topic}.`;
// The mcpgen project is given the source of these functions, so they use nothing from outside.
export const topics = (typed) =>
  typed === "topic"
    ? Array.from({ length: 1000 }, (_, index) => `topic ${index}`)
    : ["speed", "safety", "style"].filter((topic) => topic.startsWith(typed));

export const asText = (text) => ({ content: [{ type: "text", text }] });
export const asStructure = (value) => ({ ...asText(JSON.stringify(value)), structuredContent: value });
export const asMessages = (text) => ({ messages: [{ role: "user", content: { type: "text", text } }] });

export function announce(port) {
  console.error(`http://127.0.0.1:${port}/mcp`);
}

export function listen(server) {
  server.listen(0, "127.0.0.1", () => announce(server.address().port));
}
