import clsx from "clsx";
import { startTransition, useEffect, useState } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { highlight } from "./highlighter";
import type { Token } from "./highlighter-worker";

/** Code that scrolls straight past, or is still being streamed, is not worth colouring. */
const LINGER_MS = 40;

function useTokens(code: string, language: string | undefined): Token[] | undefined {
  const [coloured, setColoured] = useState<{ code: string; tokens: Token[] }>();

  useEffect(() => {
    if (!language) return;
    let isWanted = true;
    const timer = setTimeout(async () => {
      const tokens = await highlight(code, language);
      if (isWanted && tokens) startTransition(() => setColoured({ code, tokens }));
    }, LINGER_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [code, language]);

  if (!coloured || !code.startsWith(coloured.code)) return undefined;
  return [...coloured.tokens, { offset: coloured.code.length, text: code.slice(coloured.code.length) }];
}

export function CodeBlock({ code, language }: { code: string; language?: string }) {
  const tokens = useTokens(code, language);
  return (
    <div className="code-block" data-language={language}>
      <CopyButton
        text={code}
        label="Copy code"
        className={clsx("absolute top-1 touch:top-0 right-1 touch:right-0", !language && "bg-surface")}
      />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and keys scroll what has the focus */}
      <pre tabIndex={0}>
        <code>
          {tokens?.map(({ offset, text, color }) =>
            color ? (
              <span key={offset} style={{ color }}>
                {text}
              </span>
            ) : (
              text
            ),
          ) ?? code}
        </code>
      </pre>
    </div>
  );
}
