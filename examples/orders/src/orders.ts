import { type App, type Order, PublicError } from "./generated/index.js";

/** The whole row. Only the fields that `Order` declares reach the client, so the card's digits never do. */
export function findOrder({ db }: App, id: string): Order {
  const order = db.prepare("SELECT * FROM orders WHERE id = ?").get(id) as Order | undefined;
  if (!order) throw new PublicError(`There is no order ${id}.`);
  return order;
}
