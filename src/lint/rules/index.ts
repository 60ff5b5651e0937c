import type { Rule } from "../rule.js";
import { confusableNames } from "./confusable-names.js";
import { consistentNames } from "./consistent-names.js";
import { descriptionGivesOrders } from "./description-gives-orders.js";
import { descriptionRepeatsName } from "./description-repeats-name.js";
import { handlerExports } from "./handler-exports.js";
import { nameMatchesEffect } from "./name-matches-effect.js";
import { orphanedHandler } from "./orphaned-handler.js";
import { preferResource } from "./prefer-resource.js";
import { promptsAreUserControlled } from "./prompts-are-user-controlled.js";
import { sideEffectsAreTools } from "./side-effects-are-tools.js";
import { singleResponsibility } from "./single-responsibility.js";
import { toolWrapsPrompt } from "./tool-wraps-prompt.js";
import { unwrittenHandler } from "./unwritten-handler.js";
import { vagueName } from "./vague-name.js";
import { writeBeforeQuestion } from "./write-before-question.js";

/** Every rule, in the order of the rule reference. */
export const RULES: readonly Rule[] = [
  // Design
  singleResponsibility,
  sideEffectsAreTools,
  promptsAreUserControlled,
  // Names and wording
  nameMatchesEffect,
  vagueName,
  consistentNames,
  confusableNames,
  descriptionRepeatsName,
  descriptionGivesOrders,
  preferResource,
  toolWrapsPrompt,
  // Handlers
  handlerExports,
  unwrittenHandler,
  orphanedHandler,
  writeBeforeQuestion,
];
