import type { SearchDocsTool } from "../generated/index.js";

const handler: SearchDocsTool = ({ query, limit }, ctx) => {
  const words = query.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? [];
  const score = (text: string): number => words.filter((word) => text.toLowerCase().includes(word)).length;

  const matches = ctx.app.articles
    .filter(({ text }) => score(text) > 0)
    .sort((a, b) => score(b.text) - score(a.text))
    .slice(0, limit)
    .map(({ slug, title, text }) => {
      const [excerpt = ""] = text.split(/\n\s*\n/).sort((a, b) => score(b) - score(a));
      return { slug, title, excerpt: excerpt.trim() };
    });

  ctx.attach(...matches.map(({ slug, title }) => ctx.link("article", { slug }, { title })));
  return { matches };
};

export default handler;
