import { UriRouter } from "../runtime/uri/router.js";
import { parseUriTemplate, type UriTemplate } from "../runtime/uri/template.js";
import type { ResourceTemplate, ServerModel } from "./server.js";

/** Nothing for a malformed template, which a listing may hold. */
export function templateOf(resource: ResourceTemplate): UriTemplate | undefined {
  try {
    return parseUriTemplate(resource.listing.uriTemplate);
  } catch {
    return undefined;
  }
}

/** Finds the template that the server would serve a URI from. */
export function templateFinder({ resourceTemplates }: ServerModel): (uri: string) => ResourceTemplate | undefined {
  const routes = resourceTemplates.flatMap((value) => {
    const template = templateOf(value);
    return template ? [{ template, value }] : [];
  });
  const router = new UriRouter(routes);
  return (uri) => {
    try {
      return router.match(uri)?.value;
    } catch {
      return undefined;
    }
  };
}
