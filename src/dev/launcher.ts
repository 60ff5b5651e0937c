// The entry point of a server under `mcpgen dev`: node dev-launcher.js SERVER [ARGUMENT…]
import { pathToFileURL } from "node:url";
import { STOP_DEADLINE_MS } from "./limits.js";

/** Until the server listens for SIGTERM, it is still starting and has nothing to finish. */
function stop(): void {
  if (!process.emit("SIGTERM", "SIGTERM")) process.exit();
  setTimeout(() => process.exit(1), STOP_DEADLINE_MS);
}

// The channel closes however dev ends, even by SIGKILL.
process.once("disconnect", stop).once("message", stop);
if (!process.connected) process.exit();

process.argv.splice(1, 1);
await import(pathToFileURL(process.argv[1] as string).href);
// A server that could not start exits once stderr is flushed, which this waits behind.
process.stderr.write("", () => process.send?.("ready", () => {}));
