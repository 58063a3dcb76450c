/** `npm run build`, and the `prepare` step of installing and packing. */
import { buildWhatChanged, hasBuildTools } from "./setup/build.js";
import { installIfNeeded } from "./setup/install.js";

const isDuringInstall = ["ci", "install"].includes(process.env.npm_command ?? "");

if (!isDuringInstall) installIfNeeded();
if (hasBuildTools()) buildWhatChanged();
else console.error("The build tools were left out of this install. `npm start` will add them and build.");
