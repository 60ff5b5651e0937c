import { extname } from "node:path";
import { own } from "../../runtime/json.js";

/** For each common ending, its usual type and then others in fair use. */
const BY_EXTENSION: Readonly<Record<string, readonly string[]>> = {
  ".md": ["text/markdown", "text/x-markdown"],
  ".txt": ["text/plain", "text/markdown"],
  ".html": ["text/html"],
  ".css": ["text/css"],
  ".csv": ["text/csv"],
  ".js": ["text/javascript", "application/javascript"],
  ".json": ["application/json"],
  ".yaml": ["application/yaml", "application/x-yaml", "text/yaml", "text/x-yaml"],
  ".yml": ["application/yaml", "application/x-yaml", "text/yaml", "text/x-yaml"],
  ".xml": ["application/xml", "text/xml"],
  ".sql": ["application/sql", "text/x-sql"],
  ".svg": ["image/svg+xml"],
  ".pdf": ["application/pdf"],
  ".zip": ["application/zip"],
  ".png": ["image/png"],
  ".jpg": ["image/jpeg"],
  ".jpeg": ["image/jpeg"],
  ".gif": ["image/gif"],
  ".webp": ["image/webp"],
  ".mp3": ["audio/mpeg"],
  ".mp4": ["video/mp4", "audio/mp4"],
};

/** The types that suit a file name or a URI, where its ending is a well-known one. */
export function typesForName(name: string): readonly string[] {
  return own(BY_EXTENSION, extname(name.replace(/\{[?&#][^{}]*\}|[?#].*/g, "")).toLowerCase()) ?? [];
}
