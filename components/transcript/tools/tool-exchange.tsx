import clsx from "clsx";
import { Wrench } from "lucide-react";
import { useMemo } from "react";
import { formatDuration } from "@/components/ui/format";
import { lazyModule } from "@/components/ui/lazy-module";
import { Spinner } from "@/components/ui/loading";
import { textOf } from "@/lib/model/message";
import { headline } from "@/lib/model/text";
import { toolOutputOf } from "@/lib/model/tool-output";
import { briefSummaryOf, toolUseOf } from "@/lib/model/tool-use";
import { type Hit, isHitIn, useFold, useReading } from "../context";
import { FoldLine } from "../fold";
import type { Exchange, Placed, Row } from "../rows";
import { iconOf } from "./icons";

const useDetailsModule = lazyModule(() => import("./tool-details"));

const PREVIEW_CHARS = 160;

/** The arguments as a search sees them, near enough: an escaped line break ends a word. */
function searchable(json: string): string {
  return json.replace(/\\(?:u([\da-f]{4})|([nrt])|(.))/gi, (_escape, code, blank, literal) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : blank ? " " : literal,
  );
}

export function isHitInExchange(hit: Hit | undefined, row: Row, { call, results }: Exchange): boolean {
  if (hit?.position === row.position) return isHitIn(hit, row.position, [searchable(call.function.arguments)]);
  return results.some(({ position }) => position === hit?.position);
}

interface ToolExchangeProps {
  row: Row;
  exchange: Exchange;
  /** What the call is about has been said just above. */
  isBrief?: boolean;
  startsOpen?: boolean;
}

/** A call with its result: one line until it is opened. */
export function ToolExchange({ row, exchange, isBrief, startsOpen }: ToolExchangeProps) {
  const { session, hit } = useReading();
  const { call, results } = exchange;
  const { name: tool, arguments: input } = call.function;
  const use = useMemo(() => toolUseOf({ name: tool, arguments: input }), [tool, input]);

  const holdsHit = isHitInExchange(hit, row, exchange);
  const [open, toggle] = useFold(`call ${row.position}.${row.exchanges.indexOf(exchange)}`, { holdsHit, startsOpen });
  const details = useDetailsModule();

  const result = results.at(-1)?.message;
  const text = result ? textOf(result) : "";
  const { exitCode, failed: saysFailed } = useMemo(() => toolOutputOf(text), [text]);
  const failed = saysFailed || result?.is_error;
  const seconds = (result?.timestamp ?? 0) - (row.message.timestamp ?? Number.POSITIVE_INFINITY);
  const isAwaited = !result && session?.state === "running" && row.keepCount === session.message_count;

  return (
    <>
      <FoldLine icon={iconOf(tool, use)} label={tool} open={open} onToggle={toggle} failed={failed}>
        {!isBrief && (
          <span className={clsx("truncate", use.kind !== "plan" && "font-mono text-xs")}>
            {briefSummaryOf(use, session?.workspace)}
          </span>
        )}
        <span className="flex-1" />
        {failed && <span className="shrink-0 text-danger text-xs">{exitCode ? `exit ${exitCode}` : "failed"}</span>}
        {seconds >= 0.05 && <span className="shrink-0 text-xs tabular-nums">{formatDuration(seconds)}</span>}
        {isAwaited && <Spinner label="Running" className="size-3.5" />}
        {!result && !isAwaited && <span className="shrink-0 text-xs italic">no result</span>}
      </FoldLine>
      {open && details && <details.ToolDetails position={row.position} use={use} results={results} />}
    </>
  );
}

/** A result whose call is not in the transcript. */
export function OrphanResult({ result }: { result: Placed }) {
  const { hit } = useReading();
  const { position, message } = result;
  const [open, toggle] = useFold(`result ${position}`, { holdsHit: hit?.position === position });
  const details = useDetailsModule();
  const raw = textOf(message);
  const { text, failed } = useMemo(() => toolOutputOf(raw), [raw]);

  return (
    <>
      <FoldLine
        icon={Wrench}
        label={`${message.tool_name ?? "Tool"} result`}
        open={open}
        onToggle={toggle}
        failed={failed || message.is_error}
      >
        <span className="truncate font-mono text-xs">{headline(text || raw, PREVIEW_CHARS)}</span>
      </FoldLine>
      {open && details && <details.ToolDetails position={position} results={[result]} />}
    </>
  );
}
