import { DEFAULT_MAX_REQUEST_BODY_SIZE } from "@modelcontextprotocol/server";
import { StartupError } from "../errors.js";
import { type Environment, readFlag, readInteger, readList, readText } from "../process/environment.js";
import { isLoopback } from "./perimeter.js";
import type { SessionLimits } from "./sessions.js";
import { readTokens, type StaticTokens } from "./tokens.js";

export interface OAuthSettings {
  /** As written: an issuer is compared as text. */
  issuer: string;
  resource: URL;
  audience?: string;
  jwksUrl?: URL;
}

export interface HttpSettings extends SessionLimits {
  isPublic: boolean;
  publicUrl?: URL;
  tokens?: StaticTokens;
  oauth?: OAuthSettings;
  allowedOrigins: string[];
  trustedProxies: number;
  maxBodyBytes: number;
}

export function readHttpSettings(env: Environment, isPublic = readFlag(env, "MCP_PUBLIC")): HttpSettings {
  const publicUrl = readUrl(env, "MCP_PUBLIC_URL");
  if (publicUrl?.pathname === "/") publicUrl.pathname = "/mcp";
  return {
    isPublic,
    publicUrl,
    tokens: readTokens(readText(env, "MCP_TOKENS")),
    oauth: readOAuth(env, publicUrl),
    allowedOrigins: [...readList(env, "MCP_ALLOWED_ORIGINS"), ...(publicUrl ? [publicUrl.origin] : [])].map(toOrigin),
    trustedProxies: readInteger(env, "MCP_TRUSTED_PROXIES", 0, 0),
    maxBodyBytes: readInteger(env, "MCP_MAX_BODY_BYTES", DEFAULT_MAX_REQUEST_BODY_SIZE),
    maxSessions: readInteger(env, "MCP_MAX_SESSIONS", 1000),
    sessionIdleMs: readInteger(env, "MCP_SESSION_IDLE_SECONDS", 3600) * 1000,
  };
}

/** Keys that are fetched over plain HTTP could be anyone's. */
export function isSecure(url: URL): boolean {
  return url.protocol === "https:" || isLoopback(url.hostname.replace(/[[\]]/g, ""));
}

function readOAuth(env: Environment, resource: URL | undefined): OAuthSettings | undefined {
  const [issuer, jwksUrl] = ["MCP_OAUTH_ISSUER", "MCP_OAUTH_JWKS_URL"].map((name) => {
    const url = readUrl(env, name);
    if (url && !isSecure(url))
      throw new StartupError(`${name} must start with https://, unless it is on this machine.`);
    return url;
  });
  if (!issuer) return undefined;
  if (!resource) {
    throw new StartupError(
      "MCP_OAUTH_ISSUER needs MCP_PUBLIC_URL: the URL that clients use, such as https://mcp.example.com/mcp. Tokens must name it as their audience.",
    );
  }
  const audience = readText(env, "MCP_OAUTH_AUDIENCE");
  return { issuer: readText(env, "MCP_OAUTH_ISSUER") as string, resource, audience, jwksUrl };
}

function readUrl(env: Environment, name: string): URL | undefined {
  const text = readText(env, name);
  if (!text) return undefined;
  if (/^https?:\/\/[^@#]+$/i.test(text) && URL.canParse(text)) return new URL(text);
  throw new StartupError(`${name} must be a whole URL that starts with https:// or http://, with no user or fragment.`);
}

/** As a browser sends it. `URL.origin` would not do: it is "null" for the schemes of extensions and desktop apps. */
function toOrigin(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.host && !text.includes("*")) return `${url.protocol}//${url.host}`;
  throw new StartupError(`MCP_ALLOWED_ORIGINS takes exact origins, such as https://app.example.com, not "${text}".`);
}
