import type { Catalog, ResourceEntry, ResourceTemplateEntry } from "../catalog.js";
import { type Fields, own } from "../json.js";
import { normalizeUri, UriError } from "../uri/encoding.js";
import { expandUriTemplate } from "../uri/expand.js";
import type { UriParams } from "../uri/match.js";
import { UriRouter } from "../uri/router.js";
import { parseUriTemplate, type UriTemplate } from "../uri/template.js";

export type AnyResource = ResourceEntry | ResourceTemplateEntry;

export interface Found {
  name: string;
  entry: AnyResource;
  params: UriParams;
}

/** Resources by URI and by name. Templates are parsed on first use, which keeps them out of start-up. */
export class ResourceIndex {
  readonly #fixed: Map<string, ResourceEntry>;
  readonly #byName: Map<string, AnyResource>;
  readonly #byTemplate: Map<string, ResourceTemplateEntry>;
  readonly #parsed = new Map<ResourceTemplateEntry, UriTemplate>();
  #router?: UriRouter<ResourceTemplateEntry>;

  constructor({ resources, resourceTemplates }: Catalog) {
    this.#fixed = new Map(resources.map((entry) => [normalizeUri(entry.listing.uri), entry]));
    this.#byName = new Map([...resources, ...resourceTemplates].map((entry) => [entry.listing.name, entry]));
    this.#byTemplate = new Map(resourceTemplates.map((entry) => [entry.listing.uriTemplate, entry]));
  }

  #templateOf(entry: ResourceTemplateEntry): UriTemplate {
    const template = this.#parsed.get(entry) ?? parseUriTemplate(entry.listing.uriTemplate);
    this.#parsed.set(entry, template);
    return template;
  }

  /** Throws a `UriError` for a URI that is malformed or unsafe. */
  match(uri: string): Found | undefined {
    const fixed = this.#fixed.get(normalizeUri(uri));
    if (fixed) return { name: fixed.listing.name, entry: fixed, params: {} };
    this.#router ??= new UriRouter(
      [...this.#byTemplate.values()].map((value) => ({ template: this.#templateOf(value), value })),
    );
    const match = this.#router.match(uri);
    return match && { name: match.value.listing.name, entry: match.value, params: match.params };
  }

  /** As `match`, but such a URI is simply not found. */
  find(uri: string): Found | undefined {
    try {
      return this.match(uri);
    } catch (error) {
      if (error instanceof UriError) return undefined;
      throw error;
    }
  }

  withTemplate(uriTemplate: string): ResourceTemplateEntry | undefined {
    return this.#byTemplate.get(uriTemplate);
  }

  named(name: string): AnyResource {
    const entry = this.#byName.get(name);
    if (!entry) throw new TypeError(`There is no resource named "${name}".`);
    return entry;
  }

  uriOf(name: string, params: Fields = {}): string {
    const entry = this.named(name);
    if (!("params" in entry)) return entry.listing.uri;
    const template = this.#templateOf(entry);
    const absent = template.variables.find(({ name, optional }) => !optional && (own(params, name) ?? "") === "");
    if (absent) throw new TypeError(`${template.text} needs a value for "${absent.name}".`);
    return expandUriTemplate(template, params);
  }
}
