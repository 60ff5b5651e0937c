import { describe, expect, test } from "vitest";
import { compareSchemas } from "../../src/diff/schema/compare.js";

const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const closed = (properties, required = []) => object(properties, { required, additionalProperties: false });
const string = (more) => ({ type: "string", ...more });
const integer = (more) => ({ type: "integer", ...more });
const list = (items, more) => ({ type: "array", items, ...more });
const branch = (kind, fields = {}) => object({ kind: { const: kind }, ...fields }, { required: ["kind"] });

function compare(before, after, flow = "input") {
  return compareSchemas(before, after, { name: flow, flow });
}

function problems(before, after, flow) {
  return compare(closed({ v: before }), closed({ v: after }), flow)
    .filter(({ impact }) => impact !== "compatible")
    .map(({ impact, path, message }) => `${impact} ${path.replace(/^\w+\./, "")} ${message}`);
}

describe.each([
  ["v changed maxLength from 500 to 5", string({ maxLength: 500 }), string({ maxLength: 5 })],
  ["v gained minLength 1", string(), string({ minLength: 1 })],
  ['v now allows only "a", "b"', string(), string({ enum: ["a", "b"] })],
  ['v no longer allows "b"', { enum: ["a", "b"] }, { const: "a" }],
  ["v no longer allows false", { type: "boolean" }, { const: true }],
  ["v changed type from string | null to string", { type: ["string", "null"] }, string()],
  ["v changed type from string | null to string", string({ nullable: true }), string()],
  ["v changed type from any to object", {}, { type: "object" }],
  ["v changed type from number to integer", { type: "number", maximum: 2.5 }, integer({ maximum: 2.5 })],
  ["v changed minimum 0 to exclusiveMinimum 0", integer({ minimum: 0 }), integer({ exclusiveMinimum: 0 })],
  ["v changed multipleOf from 0.1 to 0.3", { multipleOf: 0.1 }, { multipleOf: 0.3 }],
  ["v gained format email", string(), string({ format: "email" })],
  ["v changed format from uri-reference to uri", string({ format: "uri-reference" }), string({ format: "uri" })],
  ["v gained pattern ^A", string(), string({ pattern: "^A" })],
  [
    'v changed pattern from ^[AB]7$ to ^A7$, which rules out "B7"',
    string({ pattern: "^[AB]7$" }),
    string({ pattern: "^A7$" }),
  ],
  ["v no longer allows repeated items", list(string()), list(string(), { uniqueItems: true })],
  ["v[][] gained maximum 9", list(list(integer())), list(list(integer({ maximum: 9 })))],
  [
    "v[1] changed type from any to string",
    list({}, { prefixItems: [string()] }),
    list({}, { prefixItems: [string(), string()] }),
  ],
  ["v no longer allows more items than 1", list([string()]), list([string()], { additionalItems: false })],
  [
    "v.a.b is now required",
    object({ a: object({ b: string() }) }),
    object({ a: object({ b: string() }, { required: ["b"] }) }),
  ],
  ["v no longer allows undeclared fields", object({ a: string() }), closed({ a: string() })],
  ["v.* gained maxLength 3", { additionalProperties: string() }, { additionalProperties: string({ maxLength: 3 }) }],
  ["v.a changed type from any to string", { type: "object" }, object({ a: string() })],
  ['v no longer allows "a" without "b"', { type: "object" }, { type: "object", dependentRequired: { a: ["b"] } }],
  ['v no longer allows the alternative { kind: "b" }', { oneOf: [branch("a"), branch("b")] }, { oneOf: [branch("a")] }],
  [
    "v.n gained minimum 1",
    { oneOf: [branch("a"), branch("b", { n: integer() })] },
    { oneOf: [branch("b", { n: integer({ minimum: 1 }) }), branch("a")] },
  ],
  [
    "v.b gained minimum 1",
    { allOf: [object({ a: string() }), object({ b: integer() })] },
    object({ a: string(), b: integer({ minimum: 1 }) }),
  ],
  [
    "v.__proto__ gained minLength 1",
    object({ ["__proto__"]: string() }),
    object({ ["__proto__"]: string({ minLength: 1 }) }),
  ],
])("narrower: %s", (message, wide, narrow) => {
  test("breaks input, and only that way round", () => {
    expect(problems(wide, narrow, "input")).toEqual([`breaking ${message}`]);
    expect(problems(narrow, wide, "input")).toEqual([]);
  });

  test("breaks output the other way round", () => {
    expect(problems(wide, narrow, "output")).toEqual([]);
    expect(problems(narrow, wide, "output")).toEqual([expect.stringMatching(/^breaking v/)]);
  });
});

test.each([
  [{ enum: ["a", "b"] }, { anyOf: [{ const: "b" }, string({ enum: ["a"] })] }],
  [{ type: ["string", "null"] }, { oneOf: [{ type: "null" }, string()] }],
  [string(), { anyOf: [{ not: {} }, string()] }],
  [integer({ exclusiveMinimum: 0 }), integer({ minimum: 1 })],
  [integer({ minimum: 1, maximum: 3 }), { enum: [3, 2, 1] }],
  [string({ pattern: "^\\d{4}$" }), string({ pattern: "^[0-9][0-9]{3}$", maxLength: 10 })],
  [string({ pattern: "^(on|off)$" }), { enum: ["off", "on"] }],
  [string({ format: "uuid" }), string({ format: "uuid", minLength: 1 })],
  [list([string(), integer()]), { type: "array", prefixItems: [string(), integer()] }],
  [closed({ a: string() }), object({ a: string() }, { unevaluatedProperties: false })],
  [{ not: string({ description: "Old" }) }, { not: string({ description: "New" }) }],
])("%j and %j are the same", (first, second) => {
  for (const flow of ["input", "output"]) {
    expect([...problems(first, second, flow), ...problems(second, first, flow)]).toEqual([]);
  }
});

test.each([
  [string(), string({ not: { const: "a" } })],
  [string({ pattern: "^(?!a)" }), string({ pattern: "^(?!b)" })],
  [string(), string({ format: "postcode" })],
  [{ $ref: "https://example.com/a" }, { $ref: "https://example.com/b" }],
  [{ oneOf: [string()] }, { oneOf: [string(), string({ maxLength: 3 })] }],
  [
    { type: "number" },
    {
      anyOf: [
        { type: "number", maximum: 0 },
        { type: "number", minimum: 0 },
      ],
    },
  ],
  [
    { type: "number", minimum: 0 },
    { type: "number", minimum: 0, exclusiveMinimum: true },
  ],
  [integer({ default: 10 }), integer({ default: 20 })],
])("%j to %j is not judged", (before, after) => {
  expect(problems(before, after, "input")).toEqual([expect.stringMatching(/^unjudged v /)]);
});

test.each([
  ["input", object, "compatible", "breaking"],
  ["input", closed, "compatible", "breaking"],
  ["output", object, "compatible", "breaking"],
  ["output", closed, "breaking", "breaking"],
])("an optional field comes and goes in an %s, %#", (flow, make, added, removed) => {
  const [less, more] = [make({ a: string() }), make({ a: string(), b: string() })];
  expect(compare(less, more, flow)).toMatchObject([{ impact: added, path: `${flow}.b`, message: "was added" }]);
  expect(compare(more, less, flow)).toMatchObject([{ impact: removed, path: `${flow}.b`, message: "was removed" }]);
});

test("a tool may gain its first optional argument, but not lose its last", () => {
  expect(compare(object({ a: string() }), { type: "object" })).toMatchObject([{ impact: "breaking" }]);
  expect(compare({ type: "object" }, object({ a: string() }))).toMatchObject([{ impact: "compatible" }]);
});

test("a change in a recursive type is told once", () => {
  const tree = (name, leaf) => {
    const self = () => ({ $ref: `#/$defs/${name}` });
    return { ...closed({ top: self() }), $defs: { [name]: closed({ name: leaf, children: list(self()) }) } };
  };
  expect(compare(tree("Folder", string()), tree("Node", string()))).toEqual([]);
  expect(compare(tree("Folder", string()), tree("Node", string({ maxLength: 9 })))).toMatchObject([
    { impact: "breaking", path: "input.top.name" },
  ]);
});

test("types that all refer to each other do not multiply the work or the findings", () => {
  const names = Array.from({ length: 25 }, (_, index) => `t${index}`);
  const web = (leaf) => {
    const links = () => Object.fromEntries(names.map((name) => [name, { $ref: `#/$defs/${name}` }]));
    const types = names.map((name) => [name, closed({ ...links(), leaf: name === "t24" ? leaf : string() })]);
    return { ...closed(links()), $defs: Object.fromEntries(types) };
  };
  const findings = compare(web(string()), web(integer()));
  expect(findings.filter(({ impact }) => impact === "breaking").length).toBeGreaterThan(0);
  expect(findings.length).toBeLessThanOrEqual(20);
});

test("unions that multiply past the limit are not judged", () => {
  const choices = (leaf) => ({ allOf: Array.from({ length: 14 }, () => ({ anyOf: [string(), leaf] })) });
  expect(problems(choices(integer()), choices({ type: "null" }), "input")).toEqual([
    expect.stringContaining("too many"),
  ]);
});
