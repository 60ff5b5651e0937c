// Checks OAuth access tokens that are JWTs (RFC 9068).
import type { AuthInfo } from "@modelcontextprotocol/server";
import type { JWTPayload, JWTVerifyGetKey } from "jose";
import { type Caller, toAuthInfo } from "../caller.js";
import type { OAuthSettings } from "../http/settings.js";
import { digestOf, toScopes } from "../http/tokens.js";
import { importOptional } from "../process/optional.js";
import { discoverKeysUrl } from "./discovery.js";

/** Gives the caller, or why the token is refused. Rejects if the issuer's keys cannot be had. */
export type TokenVerifier = (token: string) => Promise<AuthInfo | string>;

const CLOCK_TOLERANCE_SECONDS = 5;
/** A token with an unknown key makes us fetch the keys again, but no more often than this. */
const REFETCH_MS = 1000;
/** A signature costs more than a call, so a good token is remembered for this long. */
const REMEMBER_MS = 60_000;
const MAX_REMEMBERED = 10_000;

export async function createVerifier({ issuer, resource, audience, jwksUrl }: OAuthSettings): Promise<TokenVerifier> {
  const { createRemoteJWKSet, errors, jwtVerify } = await importOptional("jose", "OAuth", () => import("jose"));
  const remembered = new Map<string, { authInfo: AuthInfo; until: number }>();
  const bare = resource.href.replace(/\/$/, "");
  const expected = {
    issuer,
    audience: audience ?? [bare, `${bare}/`],
    requiredClaims: ["exp"],
    clockTolerance: CLOCK_TOLERANCE_SECONDS,
  };

  // Found on first use, so that the server starts, and recovers, while its issuer is down.
  let keySet: Promise<JWTVerifyGetKey> | undefined;
  const findKeySet = async (): Promise<JWTVerifyGetKey> =>
    createRemoteJWKSet(jwksUrl ?? (await discoverKeysUrl(issuer)), { cooldownDuration: REFETCH_MS });
  const keyFor: JWTVerifyGetKey = async (header, token) => {
    keySet ??= findKeySet().catch((error) => {
      setTimeout(() => {
        keySet = undefined;
      }, REFETCH_MS).unref();
      throw error;
    });
    return (await keySet)(header, token);
  };

  /** Nothing, if it is not the token that is at fault. */
  function faultOf(error: unknown): string | undefined {
    if (error instanceof errors.JWTExpired) return "The token has expired";
    if (error instanceof errors.JWTClaimValidationFailed) {
      return `The token's ${error.claim} claim is ${error.reason === "missing" ? "missing" : "not valid for this server"}`;
    }
    const isIssuers = !(error instanceof errors.JOSEError) || /GENERIC|JWKS_TIMEOUT|JWKS?_INVALID/.test(error.code);
    return isIssuers ? undefined : "The token is not a JWT signed by the issuer";
  }

  return async (token) => {
    const digest = digestOf(token);
    const known = remembered.get(digest);
    if (known && known.until > Date.now()) return known.authInfo;
    try {
      const { payload } = await jwtVerify(token, keyFor, expected);
      const caller = toCaller(payload);
      if (!caller.subject) return "The token's sub claim is missing";
      const authInfo = toAuthInfo(caller);
      if (remembered.size >= MAX_REMEMBERED) remembered.clear();
      remembered.set(digest, { authInfo, until: Math.min((payload.exp as number) * 1000, Date.now() + REMEMBER_MS) });
      return authInfo;
    } catch (error) {
      const fault = faultOf(error);
      if (fault) return fault;
      throw error;
    }
  };
}

/** Beside the standard claims, `scp` is Entra's and Okta's, `azp` OpenID Connect's and `cid` Okta's. */
function toCaller(claims: JWTPayload): Caller {
  const text = (...values: unknown[]): string | undefined => values.find((value) => typeof value === "string");
  const clientId = text(claims.client_id, claims.azp, claims.cid);
  return { subject: text(claims.sub), clientId, scopes: toScopes(claims.scope ?? claims.scp) ?? [], claims };
}
