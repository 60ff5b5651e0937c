// Sampling and roots are deprecated, so they have no typed form: these go through `ctx.request`.

export const LIST_ROOTS = { method: "roots/list", params: {} } as const;

export function sample(text: string) {
  const messages = [{ role: "user" as const, content: { type: "text" as const, text } }];
  return { method: "sampling/createMessage" as const, params: { messages, maxTokens: 100 } };
}
