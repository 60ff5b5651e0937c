import type { Rule } from "../rule.js";

/** Every rule, in the order of the rule reference. */
export const RULES: readonly Rule[] = [
  // Design
  // Names and wording
  // Handlers
];
