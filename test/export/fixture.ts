export const MANIFEST = `mcpgen: 1
server:
  name: orders
  title: Orders
  version: 1.4.0
  description: Look up, annotate and cancel customer orders.
  instructions: Order numbers start with A. Check an order's status before changing it.
  websiteUrl: https://example.com/orders
  icons:
    - { src: "https://example.com/icon.png", sizes: [48x48] }
    - { src: "data:image/png;base64,AA==" }
env:
  DATABASE_URL: { type: string, secret: true, description: Where orders are stored }
  MAIL_KEY: { type: string, secret: true, default: hunter2-default }
  PAGE_SIZE: { type: integer, minimum: 1, default: 20 }
scopes:
  orders:write: Change orders
  orders:admin: { description: Cancel orders, implies: ["orders:write"] }
types:
  OrderId: { type: string, pattern: '^A\\d+$', description: "Order number, such as A1042" }
  Line:
    fields:
      sku: string, The product
      quantity: { type: integer, minimum: 1 }
      parts?: Line[], What a bundle holds
  Order:
    fields:
      id: OrderId
      status: { enum: [open, shipped, cancelled], description: Where the order stands }
      lines: Line[]
tools:
  query_order_status:
    description: Get one order's status. Use it when a customer asks where an order is.
    effect: read
    links: [invoice]
    input:
      id: OrderId
    output: Order
  update_order_note:
    description: Replace the internal note on one order. The old note is lost.
    effect: update
    scopes: ["orders:write"]
    input:
      id: OrderId
      note: { type: string, maxLength: 500, description: The new note }
  cancel_order:
    description: Cancel one order that has not shipped.
    effect: delete
    scopes: ["orders:admin"]
    confirm: Cancel order {{id}}?
    rateLimit: 5/min
    links: [invoice, refund-policy]
    input:
      id: OrderId
      pin: { type: string, secret: true, description: The supervisor's PIN }
    examples:
      - input: { id: A1042, pin: hunter2-example }
resources:
  refund-policy:
    uri: docs://refunds
    description: When a customer gets their money back.
    mimeType: text/markdown
    text: Within 30 days.
    cache: 1h
  invoice:
    uri: orders://invoice/{id}
    description: The invoice of one order.
    mimeType: application/pdf
    params:
      id: OrderId
prompts:
  troubleshoot-order:
    description: Work out why an order is stuck.
    arguments:
      id: OrderId
    messages:
      - resource: orders://invoice/{{id}}
      - user: Find out why order {{id}} is stuck. Start with query_order_status.
`;
