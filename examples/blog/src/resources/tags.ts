import type { TagsResource } from "../generated/index.js";

const tags: TagsResource = (_params, { app }) =>
  app.db.prepare("SELECT value AS tag, count(*) AS posts FROM posts, json_each(tags) GROUP BY tag ORDER BY tag").all();

export default tags;
