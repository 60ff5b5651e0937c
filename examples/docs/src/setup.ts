import { join } from "node:path";
import { readArticles } from "./articles.js";
import type { SetupContext } from "./generated/index.js";

export default async function setup({ root }: SetupContext) {
  return { articles: await readArticles(join(root, "articles")) };
}
