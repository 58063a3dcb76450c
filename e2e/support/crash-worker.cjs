// Preloaded into the server. Its worker thread throws when a file named `crash` appears in the home folder.
const { existsSync, rmSync } = require("node:fs");
const { homedir } = require("node:os");
const { join } = require("node:path");
const { isMainThread } = require("node:worker_threads");

const trigger = join(homedir(), "crash");

if (!isMainThread) {
  setInterval(() => {
    if (!existsSync(trigger)) return;
    rmSync(trigger);
    throw new Error("private words");
  }, 20).unref();
}
