// One line on a terminal that names the step under way. A spinner would stand still, since most steps never yield.
let isShown = false;

function draw(text: string): void {
  process.stderr.cursorTo(0);
  process.stderr.clearLine(1);
  process.stderr.write(text);
}

/** Says nothing outside `withProgress`, so the library and `dev` stay quiet. */
export function step(doing: string): void {
  if (isShown) draw(`${doing}…`);
}

/** Shows the steps of `work`, which must print nothing itself, and then erases the line. */
export async function withProgress<T>(work: () => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return work();
  isShown = true;
  try {
    return await work();
  } finally {
    isShown = false;
    draw("");
  }
}
