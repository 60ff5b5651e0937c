import { type CancelOrderTool, PublicError } from "../generated/index.js";
import { findOrder } from "../orders.js";

const cancelOrder: CancelOrderTool = ({ id }, { app }) => {
  const { changes } = app.db.prepare("UPDATE orders SET status = 'cancelled' WHERE id = ? AND status = 'open'").run(id);
  const order = findOrder(app, id);
  if (changes === 0) throw new PublicError(`Order ${id} is already ${order.status}, so it cannot be cancelled.`);
  return order;
};

export default cancelOrder;
