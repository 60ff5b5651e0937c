import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";

export interface Article {
  slug: string;
  title: string;
  text: string;
}

export async function readArticles(folder: string): Promise<Article[]> {
  const files = (await readdir(folder)).filter((file) => file.endsWith(".md")).sort();
  return Promise.all(
    files.map(async (file) => {
      const text = await readFile(join(folder, file), "utf8");
      const slug = basename(file, ".md");
      return { slug, title: /^# (.+)/m.exec(text)?.[1] ?? slug, text };
    }),
  );
}
