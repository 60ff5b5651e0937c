import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Most tests start the built CLI or a generated server.
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
