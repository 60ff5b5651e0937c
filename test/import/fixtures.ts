import { jsonContent, openapi } from "./support.js";

export const string = { type: "string" };
const strings = { type: "array", items: string };
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const query = (name, schema = string, rest = {}) => ({ name, in: "query", schema, ...rest });
export const only = (name) => ({ type: "object", properties: { [name]: string }, required: [name] });
const LONG = `get${"Very".repeat(16)}`;

export const SHOP = openapi(
  {
    "/orders/{order-id}": {
      parameters: [{ name: "order-id", in: "path", required: true, schema: string }],
      get: {
        operationId: "getOrder",
        parameters: [
          query("Date<"),
          query("Date>"),
          query("tags", strings),
          query("ids", strings, { explode: false }),
          query("range", only("from"), { style: "deepObject", explode: true }),
          query("limit", { type: "integer", default: 10 }),
          { name: "X-Trace", in: "header", schema: string },
          { name: "Host", in: "header", schema: string },
          { name: "theme", in: "cookie", schema: string },
        ],
        responses: { 200: jsonContent(ref("Order")) },
      },
      patch: { operationId: "updateOrder", requestBody: jsonContent(ref("Order")) },
      delete: { summary: "Delete an order" },
    },
    "/folders": { post: { operationId: "createFolder", requestBody: jsonContent(ref("Folder")) } },
    "/payments": {
      post: {
        operationId: "createPayment",
        requestBody: { required: true, ...jsonContent({ anyOf: [only("card"), only("iban")] }) },
      },
    },
    "/notes": {
      post: {
        operationId: "createNote",
        security: [{ key: [] }],
        requestBody: {
          content: { "application/x-www-form-urlencoded": { schema: { properties: { text: string, to: strings } } } },
        },
      },
    },
    "/one": { get: { operationId: `${LONG}One`, security: [] } },
    "/two": { get: { operationId: `${LONG}Two` } },
    "/upload": { put: { requestBody: { content: { "application/octet-stream": {} } } } },
  },
  {
    security: [{ bearer: [] }],
    components: {
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer" },
        key: { type: "apiKey", in: "header", name: "X-Api-Key" },
      },
      schemas: {
        Order: {
          allOf: [{ properties: { id: { ...string, readOnly: true } }, required: ["id"] }],
          properties: {
            total: { type: "number", nullable: true },
            status: { ...string, enum: ["open"], nullable: true },
          },
          required: ["total", "status"],
        },
        Folder: { type: "object", properties: { name: string, children: { type: "array", items: ref("Folder") } } },
      },
    },
  },
);

export const object = (properties, rest) => ({ type: "object", properties, additionalProperties: false, ...rest });
const address = object({ street: string, city: string }, { required: ["city"] });
export const tool = (name, description, inputSchema = object({}), rest = {}) => ({
  name,
  description,
  inputSchema,
  ...rest,
});

export const LISTING = {
  serverInfo: { name: "shop", version: "1.0" },
  instructions: "Look before you buy.",
  tools: [
    tool(
      "get_order",
      "Get an order.\n\n    Args:\n        id: which\n    ",
      object(
        {
          id: { type: "string", title: "Id", description: "Order #1, say" },
          tags: { type: "array", items: string },
          answer: { type: "string", enum: ["no", "on", "1.10"] },
          note: { anyOf: [string, { type: "null" }], default: null },
          limit: { type: "integer", default: null },
          password: string,
        },
        { required: ["id"], $schema: "http://json-schema.org/draft-07/schema#" },
      ),
      {
        annotations: { readOnlyHint: true },
        outputSchema: { type: "object", properties: { total: { type: "number" } } },
      },
    ),
    tool("create_order", "Create an order.", object({ address, billing: address })),
    tool("create_folder", "Create a folder.", {
      ...object({ folder: { $ref: "#/$defs/Folder" } }),
      $defs: { Folder: object({ name: string, children: { type: "array", items: { $ref: "#/$defs/Folder" } } }) },
    }),
    tool("find_item", "Find an item.", {
      type: "object",
      properties: { id: string, name: string },
      anyOf: [{ required: ["id"] }, { required: ["name"] }],
    }),
    tool("frobnicate", "For the */ `odd` ones.", { type: "object" }),
    tool(
      "manage_order",
      "Work on an order.",
      object({ action: { type: "string", enum: ["get", "create", "delete"] } }),
    ),
  ],
  resources: [{ name: "terms", uri: "shop://terms", description: "The terms of sale.", mimeType: "text/plain" }],
  resourceTemplates: [{ name: "item", uriTemplate: "shop://items/{id}", description: "One item." }],
  prompts: [
    { name: "review", description: "Review an order.", arguments: [{ name: "id", required: true }, { name: "tone" }] },
  ],
};
