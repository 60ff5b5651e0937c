import type { UpdateOrderNoteTool } from "../generated/index.js";
import { findOrder } from "../orders.js";

const updateOrderNote: UpdateOrderNoteTool = ({ id, note }, { app }) => {
  app.db.prepare("UPDATE orders SET note = ? WHERE id = ?").run(note, id);
  return findOrder(app, id);
};

export default updateOrderNote;
