import { useEffect, useState } from "react";

const FIRST_RETRY_MS = 1_000;
const SLOWEST_RETRY_MS = 15_000;

/**
 * Makes a hook that gives a module once it has been fetched, and nothing until then. Unlike Suspense, which keeps a
 * fallback up for 300 ms, it shows the real thing as soon as it can; and a failed fetch only leaves the fallback
 * until another try succeeds.
 */
export function lazyModule<Module>(load: () => Promise<Module>): (wanted?: boolean) => Module | undefined {
  let loaded: Module | undefined;

  return function useModule(wanted = true) {
    const [module, setModule] = useState(loaded);
    useEffect(() => {
      if (!wanted || module) return;
      let retry: ReturnType<typeof setTimeout> | undefined;
      let isMounted = true;

      async function fetchModule(pauseMs: number) {
        try {
          loaded = await load();
          setModule(loaded);
        } catch (error) {
          // The server may only be restarting. Any other error is a fault in the module.
          if (!(error instanceof Error && error.name === "ChunkLoadError")) return reportError(error);
          if (isMounted) retry = setTimeout(fetchModule, pauseMs, Math.min(pauseMs * 2, SLOWEST_RETRY_MS));
        }
      }

      void fetchModule(FIRST_RETRY_MS);
      return () => {
        isMounted = false;
        clearTimeout(retry);
      };
    }, [wanted, module]);
    return module;
  };
}
