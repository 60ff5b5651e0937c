import { expect, test } from "vitest";
import { singleResponsibility as rule } from "../../src/lint/rules/single-responsibility.js";
import { findings, READ_ONLY, tool, verdict } from "./support.js";

const object = (properties) => ({ type: "object", properties });
const branch = (kind) => object({ kind: { const: kind } });

/** An object that holds one key for each job. */
const keyed = (...keys) => ({ properties: Object.fromEntries(keys.map((key) => [key, { type: "object" }])) });

test.each([
  ["error", "manage_parcel", "Work with parcels.", { action: ["list", "create", "delete"] }],
  ["error", "locker", "The parcel locker.", { op: ["status", "unlock"] }],
  ["error", "read_mailbox", "Read or empty the mailbox.", { action: ["get", "clear"] }],
  ["error", "vault", "Secrets.", { mode: ["read", "write"] }],
  ["error", "fleet", "Vans.", { fleetAction: ["vanList", "vanCreate"] }],
  ["error", "kiln", "A kiln.", { action_type: ["GET_TEMPERATURE", "SET_TEMPERATURE"] }],
  ["error", "courier_request", "Call the courier's API.", { method: ["GET", "POST", "DELETE"] }],
  ["error", "parcel", "Parcels.", { request: object({ operation: { enum: ["find", "remove"] } }) }],
  ["error", "parcel", "Parcels.", { request: { oneOf: [branch("get"), branch("delete")] } }],
  ["error", "parcel", "Parcels.", { action: { anyOf: [{ enum: ["show", "cancel"] }, { type: "null" }] } }],
  ["error", "manage_rules", "Firewall rules.", { action: ["list", "add", "remove"] }],
  ["error", "find_and_archive_threads", "Tidy the inbox.", {}],
  ["error", "get_or_set_volume", "The speaker's volume.", {}],
  ["error", "订单管理", "管理订单。", { 操作: ["查询", "创建", "删除"] }],
  ["error", "dingdan", "订单工具", { action: ["查询订单", "取消订单"] }],
  ["warning", "manage_order", "Orders.", { action: ["create", "refund", "delete"] }],
  ["warning", "control_pump", "The pump.", { command: ["start", "stop", "restart"] }],
  ["warning", "write_row", "Change a table.", { operation: ["insert", "update", "delete"] }],
  ["warning", "manage_mesh", "Meshes.", { action: ["extrude", "bevel", "weld"] }],
  ["warning", "create_order_and_email_customer", "Place an order.", {}],
  ["warning", "commitAndPush", "Save the work.", {}],
  ["warning", "创建订单并发送邮件", "下单。", {}],
  ["warning", "shelf", "Shelves.", { action: "One of 'list', 'add' or 'delete'" }],
  ["warning", "shelf", "Shelves.", { action: "What to do: create, rename, delete" }],
  ["warning", "shelf", "Shelves.\n- list: all shelves\n- purge: empty one", { action: { type: "string" } }],
  ["warning", "shelf", 'Shelves.\n\nArgs:\n  op (str): Either "get" or "delete"', { op: { type: "string" } }],
  ["warning", "huojia", "货架。", { action: "操作类型：查询、新增、删除" }],
  ["warning", "huojia", "货架。", { action: "操作类型：add(添加)、del(删除)、list(列表)" }],
  ["warning", "paint", "A unified tool for walls and trim.", { operation: { type: "string" } }],
  ["error", "shift", "A driver's shift.", { action: ["begin", "end", "status"] }],
  ["error", "manage_layers", "Layers.", { action: ["list", "delete", "flatten"] }],
  ["error", "waybill", "Upload or download a waybill.", { direction: ["upload", "download"] }],
  ["warning", "shelf", 'Use action="list" to look, and action="purge" to empty one.', { action: { type: "string" } }],
  ["warning", "shelf", "Shelves.\n  list - all of them\n  purge - empty one", { action: { type: "string" } }],
  ["warning", "shelf", "Shelves. Pass 'list' to see them, 'delete' to drop one.", { action: { type: "string" } }],
  ["warning", "depots", "CRUD for depots.", {}],
  ["warning", "richeng", "日程工具：可以新增日程、删除日程或查询日程", {}],
  ["", "update_callback", "Update a callback.", { method: ["GET", "POST"] }],
  ["", "generate_statement", "Generate a SQL statement.", { operation: ["select", "insert", "delete"] }],
  ["", "get_example", "Get a code example.", { action: ["create", "list", "delete"] }],
  ["", "acquire_lease", "Acquire a lease on a file.", { mode: ["read", "write"] }],
  ["", "depot_stats", "Figures on depot activity.", { operation: ["read", "write"] }],
  ["", "symbols", "Language queries.", { operation: ["findReferences", "hover"] }],
  ["", "set_layer", "Show or hide a layer.", { action: ["show", "hide"] }],
  ["", "change_rows", "Run an INSERT, UPDATE or DELETE statement.", {}],
  ["", "get_buy_and_sell_signals", "Signals for one stock.", {}],
  ["warning", "labels", "Creates, updates and deletes labels.", {}],
  ["warning", "manage_crews", "Manage crews: create, rename and delete them.", {}],
  ["warning", "thermostat", "Get or set the target temperature.", {}],
  ["warning", "checkout", "Creates the order, charges the card and emails the customer.", {}],
  ["warning", "yonghu", "创建、修改或删除用户", {}],
  ["info", "query_depot", "Look into the depot.", { action: ["list", "get", "stats"] }],
  ["error", "lamp", "Control a lamp.", { action: ["turn_on", "turn_off", "get_state"] }],
  ["error", "repo_tag", "Tags.", { mode: ["list", "create"] }],
  ["", "transform_text", "Transform text.", { operation: ["uppercase", "replace", "count"] }],
  ["", "ranking", "The most popular videos.", { type: ["view", "like", "comment"] }],
  ["", "grant_access", "Grant access.", { type: ["read", "write", "delete"] }],
  ["", "calculate", "Do arithmetic.", { operation: ["add", "subtract", "multiply", "divide"] }],
  ["", "list_audit_entries", "List what happened.", { action: ["view", "create", "delete"] }],
  ["", "search_timeline", "Search the timeline.", { action: ["create", "update", "delete"] }],
  ["", "timeline", "What happened.", { action: { enum: ["read", "delete"], description: "Filter by action" } }],
  ["", "check_permission", "Check whether a user may act.", { action: ["read", "write", "delete"] }],
  ["", "create_mail_filter", "Create a mail filter.", { action: ["archive", "forward", "delete"] }],
  ["", "create_uptime_probe", "Create a probe.", { method: ["GET", "POST"] }],
  ["", "create_webhook", "Create a webhook.", { events: { type: "array", items: { enum: ["create", "delete"] } } }],
  ["", "merge_branch", "Merge a branch.", { method: ["merge", "squash", "rebase"] }],
  ["", "edit_page", "Edit a page.", { operation: ["append", "prepend", "replace"] }],
  ["", "patch_record", "Patch it.", { edits: { items: object({ op: { enum: ["add", "remove", "replace"] } }) } }],
  ["", "update_ticket", "Update a ticket.", { label_operation: ["add", "remove", "set"] }],
  ["", "set_alarm", "Turn the alarm on or off.", { action: ["enable", "disable"] }],
  ["", "door", "The door.", { action: ["lock", "unlock"] }],
  ["", "handle_dialog", "Answer a dialog.", { action: ["accept", "dismiss"] }],
  ["", "place_trade", "Trade a share.", { action: ["buy", "sell"] }],
  ["", "pay_invoice", "Pay an invoice.", { method: ["card", "transfer", "check"] }],
  ["", "create_transaction", "Record a movement.", { type: ["deposit", "refund", "transfer"] }],
  ["", "open_file", "Open a file.", { mode: ["read", "write", "append"] }],
  ["", "run_shell", "Run a command.", { command: "The command line, such as ls -l" }],
  ["", "spend", "Retrieves spend.\n- get_totals: sums\n- restartNeeded: a flag", { operation: { type: "string" } }],
  ["", "find_and_replace", "Find text and replace it.", {}],
  ["", "create_or_update_page", "Create or update a page.", {}],
  ["", "get_or_create_cart", "Get the cart, or create it.", {}],
  ["", "validate_and_submit_form", "Check a form, then submit it.", {}],
  ["", "get_name_and_email", "Get a contact.", {}],
  ["", "get_title_and_update_time", "Get a page's header.", {}],
  ["", "update_title_and_label", "Change a ticket.", {}],
  ["", "get_terms_and_conditions", "Get the terms.", {}],
  ["", "create_page", "Create a page and return its id.", {}],
  ["", "list_jobs", "List the jobs that build, publish and delete images.", {}],
  ["", "chaxun", "查询订单的创建、更新和删除时间", {}],
  ["error", "depot", "Depot tool.", { actions: { type: "array", items: keyed("list_vans", "delete_van") } }],
  ["", "depot", "Depot tool.", { actions: { type: "array", items: keyed("van", "driver", "start_time") } }],
  ["warning", "van", "Actions:\n  get_plate(id) -> {plate}\n  set_plate(id, plate) -> {ok}", { action: "" }],
  ["warning", "vans", "Performs van operations (create, search, archive).", {}],
  ["warning", "belt", "Control the sorting belt: start, pause, resume.", {}],
  ["warning", "che", "车辆管理，支持查询、删除车辆", {}],
  ["warning", "depot_zone", "Zone management", { action: "" }],
  ["error", "map_view_control", "The map's camera.", { action: ["set_zoom", "query_zoom"] }],
  ["", "sums", "Performs basic operations (add, subtract, remove).", {}],
  ["", "get_moves", "Get the stock moves (ship, add or remove) of a depot.", {}],
  ["", "old_stops", 'Use "GET /routes/delete/stops" instead.', {}],
  ["", "save_or_update_van", "", {}],
  ["", "start_and_wait", "Start a run and wait for its end.", {}],
  ["", "kv", "Execute a store command.", { command: 'Such as "SET" or "DEL"' }],
])("%s: %s, %s %j", (want, ...parts) => {
  expect(verdict(rule, { tools: [tool(...parts)] })).toBe(want);
});

test("follows references and root unions, and survives a cycle", () => {
  const inputSchema = {
    type: "object",
    oneOf: [{ $ref: "#/$defs/Get" }, object({ action: { const: "delete" } })],
    $defs: { Get: object({ action: { $ref: "#/$defs/Verb" }, child: { $ref: "#" } }), Verb: { enum: ["get"] } },
  };
  expect(verdict(rule, { tools: [{ name: "folder", inputSchema }] })).toBe("error");
});

test("a name such as `manage_` is no evidence against a read", () => {
  const listed = tool("manage_depots", "Depots.", { action: { type: "string" } }, READ_ONLY);
  expect(verdict(rule, { tools: [listed] })).toBe("");
});

test.each([
  [
    tool("manage_order", "", { action: ["create", "refund", "delete"] }),
    "`create_order`, `refund_order` and `delete_order`",
  ],
  [tool("manageTask", "", { action: ["status", "add_note"] }), "`getTaskStatus` and `addTaskNote`"],
  [tool("create_order_and_email_customer", ""), "`create_order` and `email_customer`"],
  [tool("build-and-publish-image", ""), "`build-image` and `publish-image`"],
  [tool("labels", "Create, update or delete a label."), "`create_label`, `update_label` and `delete_label`"],
  [tool("管理订单", "", { 操作: ["查询", "删除"] }), "`查询订单` and `删除订单`"],
])("the hint names the tools to split into: %#", (listed, names) => {
  expect(findings(rule, { tools: [listed] })[0].hint).toContain(`Split it into ${names},`);
});

test("quotes the selector of a manifest, and points at it", () => {
  const [{ message, at }] = findings(rule, rule.wrong["mcpgen.yaml"]);
  expect(message).toContain("its `action` parameter chooses between `get`, `refund` and `delete`");
  expect(at.path).toEqual(["tools", "manage_order", "input", "action"]);
});
