import { useMemo, useState } from "react";
import { Button } from "@/components/ui/button";
import { formatCount } from "@/components/ui/format";
import { type Hit, useReading } from "../context";

interface Part {
  text: string;
}

interface ExcerptOptions {
  /** Of the message that the parts belong to. */
  position: number;
  /** How many parts show at first, and how many more with each click. */
  first: number;
  step: number;
}

function indexOfHit(parts: Part[], { matcher }: Hit): number {
  const withAllWords = parts.findIndex(({ text }) => matcher.matches(text));
  return withAllWords >= 0 ? withAllWords : parts.findIndex(({ text }) => matcher.ranges(text, 1).length > 0);
}

/** The parts to draw out of what may be very many: the first few, or those at a search hit, and buttons for the rest. */
export function useExcerpt<P extends Part>(parts: P[], { position, first, step }: ExcerptOptions) {
  const { hit } = useReading();
  const hitIndex = useMemo(() => (hit?.position === position ? indexOfHit(parts, hit) : -1), [parts, hit, position]);
  const [[from, to], setBounds] = useState<[number, number]>([0, first]);

  if (hitIndex >= 0 && (hitIndex < from || hitIndex >= to)) {
    const start = Math.max(hitIndex - Math.floor(first / 2), 0);
    setBounds([start, start + first]);
  } else if (from > 0 && from >= parts.length) {
    setBounds([0, first]);
  }

  return {
    shown: parts.slice(from, to),
    earlier: (
      <More
        label="Show earlier"
        hidden={parts.slice(0, from)}
        onClick={() => setBounds([Math.max(from - step, 0), to])}
      />
    ),
    later: <More label="Show more" hidden={parts.slice(to)} onClick={() => setBounds([from, to + step])} />,
  };
}

function More({ label, hidden, onClick }: { label: string; hidden: Part[]; onClick: () => void }) {
  if (hidden.length === 0) return null;
  const characters = hidden.reduce((sum, { text }) => sum + text.length, 0);
  return (
    <Button size="sm" aria-expanded={false} className="my-2 font-sans" onClick={onClick}>
      {label} <span className="font-normal text-faint">{formatCount(characters, "character")}</span>
    </Button>
  );
}
