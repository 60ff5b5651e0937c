/** Wrong usage, or an input that cannot be opened. The CLI prints it without a stack trace and exits with 2. */
export class UsageError extends Error {
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    super(message);
    this.name = "UsageError";
    this.hint = hint;
  }
}
