import type { TextTemplate } from "../catalog.js";

/** An HTTP API that tools call. Its templates name `env` variables, never arguments. */
export interface Api {
  baseUrl: TextTemplate;
  headers?: Record<string, TextTemplate>;
  query?: Record<string, TextTemplate>;
  basicAuth?: { username: TextTemplate; password: TextTemplate };
  maxResponseBytes?: number;
  /** The `env` variables marked `secret`, which are masked even where a successful response repeats them. */
  secrets?: string[];
}

/** An input field as it travels. A plain string is a field that travels under its own name, in the default style. */
export type Parameter =
  | string
  | {
      field: string;
      name?: string;
      style?: "simple" | "form" | "spaceDelimited" | "pipeDelimited" | "tabDelimited" | "deepObject" | "json";
      explode?: boolean;
    };

/** How a tool's arguments become one request. */
export interface HttpBinding {
  method: "GET" | "HEAD" | "POST" | "PUT" | "PATCH" | "DELETE" | "OPTIONS";
  /** Follows the base URL. `{field}` stands for an argument. */
  path: string;
  /** The path arguments that may hold slashes, and whether those are sent as they are or as `%2F`. */
  slashes?: Record<string, "keep" | "encode">;
  query?: Parameter[];
  headers?: Parameter[];
  body?: {
    format?: "json" | "form" | "multipart" | "text";
    contentType?: string;
    /** The fields that make up the body. */
    fields?: Parameter[];
    /** The one field that is the whole body. */
    from?: string;
  };
}
