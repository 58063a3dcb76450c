/** `npm start`. Installing and building happen in child processes, so the one that serves carries none of it. */
import { buildWhatChanged } from "./setup/build.js";
import { installIfNeeded } from "./setup/install.js";

installIfNeeded();
buildWhatChanged();
await import("../bin/threadkeep.js");
