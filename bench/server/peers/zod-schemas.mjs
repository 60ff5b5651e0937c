import * as z from "zod";

export const priceInput = (index) =>
  z.strictObject({
    id: z.string().regex(/^A\d+$/),
    quantity: z
      .int()
      .min(1)
      .max(100 + index),
    note: z.string().optional(),
  });
export const priceOutput = () => z.object({ id: z.string(), total: z.number() });
export const echoInput = z.object({ text: z.string() });
