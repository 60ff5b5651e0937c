import type { Catalog } from "../catalog.js";
import { type Exchange, refuse, sendJson } from "../http/exchange.js";
import { allowPreflight } from "../http/perimeter.js";
import type { OAuthSettings } from "../http/settings.js";

export const METADATA_PATH = "/.well-known/oauth-protected-resource";

/** RFC 9728. It holds nothing private, and a client on any web page needs it to sign in. */
export function serveMetadata(exchange: Exchange, { server, scopes }: Catalog, oauth?: OAuthSettings): void {
  exchange.headers = { "access-control-allow-origin": "*" };
  if (!oauth) refuse(exchange, 404, "This server does not use OAuth.");
  else if (exchange.method === "OPTIONS") allowPreflight(exchange, "GET");
  else {
    sendJson(exchange, 200, {
      resource: oauth.resource.href,
      resource_name: server.title ?? server.name,
      authorization_servers: [oauth.issuer],
      scopes_supported: Object.keys(scopes),
      bearer_methods_supported: ["header"],
    });
  }
}
