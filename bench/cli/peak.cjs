// Loaded into each measured process, to report its peak memory in KB on file descriptor 3.
if (require("node:worker_threads").isMainThread) {
  process.on("exit", () => require("node:fs").writeSync(3, String(process.resourceUsage().maxRSS)));
}
