import picocolors from "picocolors";

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
// The library's own default colours even a pipe, in CI and on Windows.
const isWanted = FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY === true && TERM !== "dumb";

export const colors: ReturnType<typeof picocolors.createColors> = picocolors.createColors(isWanted && !NO_COLOR);
