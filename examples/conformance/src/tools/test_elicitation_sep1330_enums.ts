import type { TestElicitationSep1330EnumsTool } from "../generated/index.js";

const testElicitationSep1330Enums: TestElicitationSep1330EnumsTool = async (_input, { request }) => {
  const enumNames = ["Option One", "Option Two", "Option Three"];
  const { action, content } = await request("choices", {
    method: "elicitation/create",
    params: {
      message: "Please choose.",
      requestedSchema: {
        type: "object",
        properties: {
          untitledSingle: { type: "string", enum: ["option1", "option2", "option3"] },
          titledSingle: { type: "string", oneOf: titled("Option") },
          legacyEnum: { type: "string", enum: ["opt1", "opt2", "opt3"], enumNames },
          untitledMulti: { type: "array", items: { type: "string", enum: ["option1", "option2", "option3"] } },
          titledMulti: { type: "array", items: { anyOf: titled("Choice") } },
        },
      },
    },
  });
  return `Elicitation completed: action=${action}, content=${JSON.stringify(content)}`;
};

function titled(noun: string): { const: string; title: string }[] {
  return ["First", "Second", "Third"].map((place, index) => ({
    const: `value${index + 1}`,
    title: `${place} ${noun}`,
  }));
}

export default testElicitationSep1330Enums;
