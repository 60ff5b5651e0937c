// Loaded into a server under test, which it answers for: how much CPU time and memory has it used?
process.on("message", (question) => {
  if (question === "memory") globalThis.gc();
  const { user, system } = process.cpuUsage();
  process.send({ cpuUs: user + system, ...process.memoryUsage() });
});
process.on("disconnect", () => process.exit());
