import { type JSONRPCRequest, PROTOCOL_VERSION_META_KEY, type Server } from "@modelcontextprotocol/server";
import { isObject } from "../json.js";

/** A first look, to choose a path. The SDK checks the whole message on either. */
export function looksLikeRequest(body: unknown): body is JSONRPCRequest {
  if (!isObject(body) || typeof body.method !== "string") return false;
  return typeof body.id === "string" || Number.isSafeInteger(body.id);
}

/** The revision that a request names in its body, as all do from 2026-07-28 on. */
export function claimedRevision({ params }: JSONRPCRequest): unknown {
  return params?._meta?.[PROTOCOL_VERSION_META_KEY as keyof typeof params._meta];
}

/** Runs `deliver`, and tells whether the server took the message for JSON-RPC. It reports one that is not at once. */
export function isAccepted(server: Server, deliver: () => void): boolean {
  const { onerror } = server;
  let accepted = true;
  server.onerror = () => {
    accepted = false;
  };
  try {
    deliver();
  } finally {
    server.onerror = onerror;
  }
  return accepted;
}
