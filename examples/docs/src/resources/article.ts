import type { ArticleResource, ArticleResourceComplete, ArticleResourceList } from "../generated/index.js";

const handler: ArticleResource = ({ slug }, ctx) => ctx.app.articles.find((article) => article.slug === slug)?.text;

export default handler;

export const complete: ArticleResourceComplete = {
  slug: (typed, ctx) => ctx.app.articles.map(({ slug }) => slug).filter((slug) => slug.startsWith(typed)),
};

export const list: ArticleResourceList = (ctx) =>
  ctx.app.articles.map(({ slug, title }) => ({ name: slug, title, params: { slug } }));
