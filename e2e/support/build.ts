import { buildWhatChanged } from "@/scripts/setup/build.js";

/** Journeys run against the production build, so it must not be older than the source. */
export default buildWhatChanged;
