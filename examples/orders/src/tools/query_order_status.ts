import type { QueryOrderStatusTool } from "../generated/index.js";
import { findOrder } from "../orders.js";

const queryOrderStatus: QueryOrderStatusTool = ({ id }, { app }) => findOrder(app, id);

export default queryOrderStatus;
