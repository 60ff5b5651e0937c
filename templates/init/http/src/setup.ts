import type { Auth, Bookmark, SetupContext } from "./generated/index.js";

// Runs once, before the first request. Open a database here to keep bookmarks beyond the life of the process.
export default async function setup(_ctx: SetupContext) {
  const shelves = new Map<string | undefined, Map<string, Bookmark>>();
  return {
    /** Scopes say what a caller may do. Whose data they do it to is decided here. */
    shelfOf({ subject }: Auth): Map<string, Bookmark> {
      const shelf = shelves.get(subject) ?? new Map();
      shelves.set(subject, shelf);
      return shelf;
    },
  };
}
