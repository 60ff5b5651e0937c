import { expect, test } from "vitest";
import { sideEffectsAreTools as rule } from "../../src/lint/rules/side-effects-are-tools.js";
import { READ_ONLY, resource, tool, verdict } from "./support.js";

test.each([
  ["error", "delete_parcel", "Delete a parcel."],
  ["error", "depot_parcel_cancel", "Cancels a parcel."],
  ["error", "depot_edit_route", "Edits stops on a route.\n\nThe id of a route is read-only, and cannot be changed."],
  ["error", "update_status", "Update status of a parcel."],
  ["error", "create_pull_request", "Create a pull request."],
  ["error", "add_chart", "Add a chart to a slide."],
  ["error", "add", "Add an item to the basket."],
  ["error", "place_order", "Place an order."],
  ["error", "run_pipeline", "Run a pipeline."],
  ["error", "sendInvoice", "Email the invoice to the customer."],
  ["error", "删除订单", "根据编号删除订单"],
  ["warning", "purge_queue", ""],
  ["warning", "get_or_create_cart", "The caller's cart."],
  ["warning", "get_parcel", "Deletes the parcel."],
  ["warning", "ticket", "Open questions go here. Also resets the counter."],
  ["warning", "next_job", "Get the next job and remove it from the queue."],
  ["warning", "get_mail", "Get new mail and mark it as read."],
  ["warning", "xiaoxi", "获取未读消息并标记为已读"],
  ["error", "resolve_incident", "Resolve an incident."],
  ["error", "unsuspend_driver", "Unsuspend a driver."],
  ["error", "link_parcels", "Link parcels to a route."],
  ["error", "create_shift", "调用排班接口创建班次"],
  ["warning", "download_label", "Download a label to the output folder."],
  ["", "resolve_host", "Resolve a host name."],
  ["", "list_stops", "Lists stops. Sets the page size to 100. Drops the empty ones."],
  ["", "whois", "Connects to the registry and returns the record."],
  ["", "tuikuan", "退款查询"],
  ["", "add", "Add two numbers."],
  ["", "add_days", "Add days to a date."],
  ["", "run_query", "Run a query against the warehouse."],
  ["", "execute_sql", "Execute a statement. Read-only."],
  ["", "create_chart", "Create a bar chart from the data."],
  ["", "remove_duplicates", "Remove duplicates from a list."],
  ["", "fetch_page", "Sends a request to the site."],
  ["", "delete_preview", "Show what a delete would remove."],
  ["", "delete_parcels", "Simulates a deletion. Nothing is deleted."],
  ["", "sync_status", "Sync status of each folder."],
  ["", "update_history", "Update history of a package."],
  ["", "release_notes", "Release notes for one version."],
  ["", "merge_requests", "Merge requests assigned to me."],
  ["", "order_items", "Order items of one order."],
  ["", "depot_posts", "Posts by one author."],
  ["", "get_deleted_parcels", "List parcels that were deleted."],
  ["", "list_keys", "List the keys needed to create and delete the buckets."],
  ["", "search_parcels", "Search parcels. Set the limit to see more. Use delete_parcel to remove one."],
  ["", "rizhi", "更新日志列表"],
  ["", "chaxun", "查询已删除的订单"],
  ["error", "follow_route", "[Beta] Follow a route."],
  ["error", "transfer_credit", "Transfer prepaid fuel credit to another driver."],
  ["error", "switch_depot", "Switch to a different depot."],
  ["error", "create_chart", "Create a new chart in the dashboard."],
  ["error", "send_message", "Send text or a card to the drivers."],
  ["error", "like_review", "Like a review."],
  ["error", "deleteparcel", "Delete a parcel."],
  ["warning", "execute_sql", "Execute an INSERT or UPDATE query."],
  ["warning", "label", "Render a label and save it to a file."],
  ["warning", "xiazai", "下载运单图片到本地"],
  ["", "address", "The depot's street."],
  ["", "query_van", "Responds with the van's details."],
  ["", "read_route", "Activate this tool when a route is mentioned."],
  ["", "preview", "Truncate text to fit a label."],
  ["", "duqu", "修改路线前调用，读取路线的历史"],
])("%s: read-only tool %s, %s", (want, name, description) => {
  expect(verdict(rule, { tools: [tool(name, description, {}, READ_ONLY)] })).toBe(want);
});

test("a tool that makes no claim breaks none", () => {
  expect(verdict(rule, { tools: [tool("delete_parcel", "Delete a parcel.")] })).toBe("");
});

test("a selector that offers a write breaks the claim", () => {
  const listed = tool("parcels", "Parcels.", { action: ["list", "delete"] }, READ_ONLY);
  expect(verdict(rule, { tools: [listed] })).toBe("error");
});

test.each([
  ["error", "orders://{id}/cancel", "Cancel the order."],
  ["error", "mail://send/{to}", "Sends an email."],
  ["error", "db://rows?action=delete&id={id}", "Delete row by id."],
  ["error", "pump://restart", "Restart the pump."],
  ["error", "shop://orders/{id}/删除", "删除订单"],
  ["warning", "cache://clear", ""],
  ["warning", "counter://increment", "The new count."],
  ["warning", "shell://{line}", "Executes the given command."],
  ["warning", "queue://next", "The next job. Reading this resource removes it from the queue."],
  ["warning", "stats://visits", "Increments the counter each time it is read."],
  ["warning", "inbox://unread", "Returns unread mail and marks it as read."],
  ["warning", "queue://head", "队首任务。每次读取都会删除该任务"],
  ["", "docs://api/delete-user", "Delete a user."],
  ["", "file:///migrations/drop_tables.sql", "Drops the tables."],
  ["", "db://tables/{name}/create", "The CREATE statement of a table."],
  ["", "app://deploy/settings", "Deploy settings for production."],
  ["", "repo://lock", "Lock file of the project."],
  ["", "ci://run/{id}", ""],
  ["", "mail://archive", "Archive of old mail."],
  ["", "feed://prices", "Live prices. Updates every minute."],
  ["", "feed://rates", "Exchange rates. Refreshes on each read."],
  ["", "sql://run/{query}", "Runs a query."],
  ["", "blog://image-generation-jobs/{jobId}", "The state of one job."],
])("%s: resource %s, %s", (want, uri, description) => {
  expect(verdict(rule, resource(uri, description))).toBe(want);
});

test.each([
  ["warning", "Start afresh. Selecting this prompt deletes all drafts."],
  ["warning", "Creates a ticket and returns a prompt about it."],
  ["", "Delete the stale branches."],
  ["", "Creates a dashboard and deploys it."],
])("%s: prompt, %s", (want, description) => {
  expect(verdict(rule, { prompts: [{ name: "reset-workspace", description }] })).toBe(want);
});

test.each([
  ["error", "DELETE", "tidy_parcel"],
  ["error", "PUT", "get_parcel"],
  ["warning", "POST", "parcel"],
  ["", "POST", "search_parcels"],
  ["", "GET", "parcel"],
])("%s: `effect: read` over %s, named %s", (want, method, name) => {
  const manifest = `apis:\n  depot:\n    baseUrl: https://depot.example\ntools:
  ${name}:\n    effect: read\n    http: { api: depot, method: ${method}, path: /parcels }\n`;
  expect(verdict(rule, manifest)).toBe(want);
});

test("what a manifest spells out runs no code, and a prompt may ask for a write", () => {
  const manifest = `resources:
  cancel:\n    uri: orders://cancel\n    description: Cancel the order.\n    text: Ring us.
prompts:
  tidy:\n    description: Selecting this prompt deletes all drafts.\n    messages:\n      - user: Call delete_draft.\n`;
  expect(verdict(rule, manifest)).toBe("");
});
