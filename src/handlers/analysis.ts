/** What reading a project's handlers found. */
export type HandlerAnalysis = Record<string, never>;
