import type { CollectionsResource } from "../generated/index.js";

const collections: CollectionsResource = (_params, { app }) => {
  const query = "SELECT collection, json_group_array(title) FROM posts GROUP BY collection ORDER BY collection";
  const rows = app.db.prepare(query).raw().all() as [string, string][];
  return rows.map(([name, titles]) => ({ name, posts: JSON.parse(titles) }));
};

export default collections;
