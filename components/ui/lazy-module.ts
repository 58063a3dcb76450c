import { useEffect, useState } from "react";

/**
 * Makes a hook that gives a module once it has been fetched, and nothing until then. Unlike Suspense, which keeps a
 * fallback up for 300 ms, it shows the real thing as soon as it can; and a failed fetch only leaves the fallback.
 */
export function lazyModule<Module>(load: () => Promise<Module>): (wanted?: boolean) => Module | undefined {
  let loaded: Module | undefined;

  return function useModule(wanted = true) {
    const [module, setModule] = useState(loaded);
    useEffect(() => {
      if (!wanted || module) return;
      load().then((fetched) => {
        loaded = fetched;
        setModule(fetched);
      }, reportError);
    }, [wanted, module]);
    return module;
  };
}
