import clsx from "clsx";
import { Component, memo, type ReactNode, useDeferredValue, useMemo } from "react";
import { lazyModule } from "@/components/session/lazy-module";
import { useExcerpt } from "./excerpt";
import { markdownPieces, plainPieces } from "./pieces";

const useMarkdownModule = lazyModule(() => import("./markdown"));

/** In pieces of some 3,000 characters. */
const FIRST_PIECES = { markdown: 8, typed: 2, output: 1 };
const MORE_PIECES = 20;

interface LongTextProps {
  /** Of the message that the text belongs to. */
  position: number;
  text: string;
  as: keyof typeof FIRST_PIECES;
  className?: string;
}

/** Text of any length. What is too long to read at once waits behind a button, unless a search hit is in it. */
export function LongText({ position, text, as, className }: LongTextProps) {
  const pieces = useMemo(() => (as === "markdown" ? markdownPieces(text) : plainPieces(text)), [text, as]);
  const { shown, earlier, later } = useExcerpt(pieces, { position, first: FIRST_PIECES[as], step: MORE_PIECES });

  return (
    <div className={clsx(as === "output" ? "output" : "prose", className)}>
      {earlier}
      <div data-text={position}>
        {shown.map(({ start, text, markdown }, index) =>
          markdown ? (
            <MarkdownPiece key={start} text={text} isUrgent={index === 0} />
          ) : (
            <Typed key={start} text={text} />
          ),
        )}
      </div>
      {later}
    </div>
  );
}

function Typed({ text }: { text: string }) {
  return <div className="whitespace-pre-wrap">{text}</div>;
}

/** A piece that is not urgent starts as plain text, and is parsed when React has time between frames. */
const MarkdownPiece = memo(function MarkdownPiece({ text, isUrgent }: { text: string; isUrgent: boolean }) {
  const Markdown = useMarkdownModule()?.Markdown;
  const hasTurn = useDeferredValue(true, isUrgent);
  const plain = <Typed text={text} />;
  if (!Markdown || !hasTurn) return plain;
  return (
    <Fallback to={plain}>
      <Markdown text={text} />
    </Fallback>
  );
});

/** Markdown can nest deeply enough to overflow the parser's stack, which must not take the transcript with it. */
class Fallback extends Component<{ to: ReactNode; children: ReactNode }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError() {
    return { hasFailed: true };
  }

  override render() {
    return this.state.hasFailed ? this.props.to : this.props.children;
  }
}
