"use client";

import { createContext, type ReactNode, use, useMemo, useState } from "react";
import { PREFERENCES_COOKIE, type Preferences } from "./preferences";

const YEAR_SECONDS = 365 * 86_400;

const Context = createContext<[Preferences, (change: Partial<Preferences>) => void] | null>(null);

export function PreferencesProvider({ initial, children }: { initial: Preferences; children: ReactNode }) {
  const [preferences, setPreferences] = useState(initial);

  const value = useMemo((): [Preferences, (change: Partial<Preferences>) => void] => {
    function update(change: Partial<Preferences>) {
      const next = { ...preferences, ...change };
      // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is not there on plain HTTP
      document.cookie = `${PREFERENCES_COOKIE}=${new URLSearchParams(next)}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
      document.documentElement.dataset.theme = next.theme;
      setPreferences(next);
    }
    return [preferences, update];
  }, [preferences]);

  return <Context value={value}>{children}</Context>;
}

export function usePreferences() {
  const value = use(Context);
  if (!value) throw new Error("usePreferences needs a PreferencesProvider above it.");
  return value;
}
