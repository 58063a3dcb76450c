/** Paints the words being looked for with the CSS Custom Highlight API, which leaves React's elements alone. */
import { Matcher, parseQuery } from "@/lib/model/search-query";
import type { Hit } from "./context";
import type { Target } from "./scrolling";

const MOST_PER_TEXT = 500;
const READER_EVENTS = ["wheel", "touchmove", "pointerdown", "keydown"];

export function hitOf(query: string, { position }: Target): Hit | undefined {
  const terms = parseQuery(query);
  return terms.length > 0 ? { position, matcher: new Matcher(terms) } : undefined;
}

function textNodesIn(element: Element): Text[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  for (let node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) nodes.push(node);
  return nodes;
}

/** A match may run over several nodes, as through the tokens of highlighted code. */
function rangesIn(element: Element, { matcher }: Hit): Range[] {
  const nodes = textNodesIn(element);
  let index = 0;
  let passed = 0;
  // Matches come in order, so one walk through the nodes serves them all.
  const locate = (offset: number): [Node, number] => {
    for (let node = nodes[index]; node; node = nodes[++index]) {
      if (offset < passed + node.length) return [node, offset - passed];
      passed += node.length;
    }
    return [element, element.childNodes.length];
  };

  return matcher.ranges(nodes.map(({ data }) => data).join(""), MOST_PER_TEXT).map(([start, end]) => {
    const range = new Range();
    range.setStart(...locate(start));
    const [node, last] = locate(end - 1);
    range.setEnd(node, last + 1);
    return range;
  });
}

/** A highlight belongs to the whole page, so each transcript on it replaces only the ranges that it added. */
function painterOf(name: string): (ranges: Range[]) => void {
  let painted: Range[] = [];
  return (ranges) => {
    if (!("highlights" in CSS)) return;
    const highlight = CSS.highlights.get(name) ?? new Highlight();
    for (const range of painted) highlight.delete(range);
    for (const range of ranges) highlight.add(range);
    CSS.highlights.set(name, highlight);
    painted = ranges;
  };
}

function bringIntoView(range: Range, scroller: HTMLElement): void {
  const [box, view] = [range.getBoundingClientRect(), scroller.getBoundingClientRect()];
  if (box.top < view.top || box.bottom > view.bottom - box.height)
    scroller.scrollTop += box.top - view.top - view.height / 3;
}

/**
 * Keeps every `[data-text]` in the scroller painted as rows come and go. Until the reader takes over, it also keeps the
 * hit in view while its message loads and unfolds. Returns the way to stop.
 */
export function paintHits(scroller: HTMLElement, hit: Hit): () => void {
  const listening = new AbortController();
  const [showOthers, showCurrent] = [painterOf("match"), painterOf("current-match")];
  let isLeading = true;
  let frame = 0;

  function paint() {
    const current: Range[] = [];
    const others: Range[] = [];
    for (const element of scroller.querySelectorAll<HTMLElement>("[data-text]")) {
      (Number(element.dataset.text) === hit.position ? current : others).push(...rangesIn(element, hit));
    }
    showOthers(others);
    showCurrent(current);
    if (isLeading && current[0]) bringIntoView(current[0], scroller);
  }
  function paintSoon() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(paint);
  }
  function stopLeading() {
    isLeading = false;
  }

  const observer = new MutationObserver(paintSoon);
  observer.observe(scroller, { subtree: true, childList: true, characterData: true });
  for (const type of READER_EVENTS) {
    window.addEventListener(type, stopLeading, { signal: listening.signal, capture: true, passive: true });
  }
  paintSoon();

  return () => {
    observer.disconnect();
    listening.abort();
    cancelAnimationFrame(frame);
    showOthers([]);
    showCurrent([]);
  };
}
