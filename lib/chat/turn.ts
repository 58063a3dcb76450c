/** One turn, from its prompt being on disk to its reply being there. */
import { eq } from "drizzle-orm";
import { turns } from "@/db/library/schema";
import type { TurnEvent, TurnEvents, TurnFailure } from "@/lib/model/chat";
import { toFailure } from "@/lib/model/errors";
import type { Message } from "@/lib/model/message";
import type { PendingTurn, TurnEnding } from "@/lib/sources/turn-writer";
import { compact, type LiveTurn, summariserFor } from "./compaction/compact";
import { CHARS_PER_TOKEN, isNearLimit, type Measure } from "./compaction/plan";
import { contextOf, sizeOf } from "./context";
import type { Job } from "./job";
import { runAgent } from "./providers/agent-run";
import { askModel } from "./providers/direct";
import type { Outcome } from "./providers/exchange";
import { failureOf, overflowFigures } from "./providers/failures";
import { draftRecord, recordOf } from "./records";
import { recover } from "./recovery";
import { Reply } from "./reply";

/** Where an overflow error gives no figures, this much of what was sent is taken to fit. */
const GUESSED_FIT = 0.7;

export const errorNotice = (content: string): Message => ({ role: "assistant", content, notice: "error" });

export class Turn {
  private readonly reply: Reply;
  private readonly live: LiveTurn;
  private readonly wasAgentInStep: boolean;
  private hasCompacted = false;
  private hasEnded = false;

  /** Puts the prompt on disk, or throws with nothing changed. `learntLimits` are in tokens, by provider and model. */
  constructor(
    private readonly job: Job,
    prompt: Message,
    private readonly learntLimits: Map<string, number>,
  ) {
    const { engine, session, stream, connection } = job;
    const history = session.history();
    this.wasAgentInStep = this.isAgent && session.isAgentInStep();
    const pending = session.write((writer, draft, target): PendingTurn => {
      const begun = writer.begin(draft.files, target, { streamId: stream.id, prompt: connection.mask.all(prompt) });
      draft.effects.push({ type: "turn", turn: { ...begun, sessionId: session.id } });
      if (recordOf(engine, session.ids).unsent === prompt.content)
        draftRecord(engine, draft, session.ids, { unsent: null });
      return begun;
    });
    this.live = { pending, history };
    this.reply = new Reply(job);
  }

  get startedAt(): number | undefined {
    return this.live.pending.prompt.timestamp;
  }

  /** Never rejects. Resolves to the session whose follow-ups may run next: none, after a failure. */
  async run(): Promise<string | undefined> {
    try {
      return this.succeed(await this.converse());
    } catch (error) {
      return this.job.isStopped ? this.succeed({ isCutOff: true }) : this.fail(failureOf(error, this.job.connection));
    }
  }

  /** Ends the turn at once, because Threadkeep is stopping. */
  interrupt(): void {
    this.job.abort();
    this.succeed({ isCutOff: true });
  }

  private get isAgent(): boolean {
    return this.job.connection.provider.kind === "hermes";
  }

  private get size(): number {
    return sizeOf([...contextOf(this.live.history), this.live.pending.prompt]);
  }

  private async converse(): Promise<Outcome> {
    const { engine, session, connection } = this.job;
    if (!this.isAgent) this.reply.model = await this.job.modelAt(connection);
    const limitKey = `${connection.baseUrl} ${this.reply.model}`;
    const limit = connection.provider.context_tokens ?? this.learntLimits.get(limitKey);
    // An agent watches its own context.
    if (limit && !this.isAgent && isNearLimit(this.size, limit, recordOf(engine, session.ids).measure)) {
      await this.shrink(limit * CHARS_PER_TOKEN);
    }
    try {
      return await this.ask();
    } catch (error) {
      if (this.reply.hasBegun || failureOf(error, connection).type !== "context_overflow") throw error;
      const figures = overflowFigures(error);
      if (figures.limit) this.learntLimits.set(limitKey, figures.limit);
      const fit = figures.limit && figures.used ? Math.min(1, figures.limit / figures.used) : GUESSED_FIT;
      if (!(await this.shrink(this.size * fit))) throw error;
      return this.ask();
    }
  }

  /** False if the history is as it was. */
  private async shrink(capacityChars: number): Promise<boolean> {
    const { job, live } = this;
    try {
      const summariser = await summariserFor(job, capacityChars);
      const history = summariser && (await compact(job, summariser, live));
      if (!history) return false;
      live.history = history;
      this.hasCompacted = true;
      return true;
    } catch (error) {
      job.signal.throwIfAborted();
      job.warn(`The earlier messages could not be summarised. ${failureOf(error, job.connection).message}`);
      return false;
    }
  }

  private async ask(): Promise<Outcome> {
    const { job, reply, live } = this;
    job.signal.throwIfAborted();
    const exchange = {
      context: contextOf(live.history),
      prompt: live.pending.prompt,
      signal: job.signal,
      onEvent: (event: TurnEvent) => void (this.hasEnded || reply.take(event)),
    };
    if (reply.model) return askModel(job.connection, reply.model, exchange);

    const outcome = await runAgent(job.connection, {
      ...exchange,
      sessionId: job.session.id,
      model: job.chosenModel(),
      sendsHistory: this.hasCompacted || !this.wasAgentInStep,
      onStarted(control) {
        job.control = control;
      },
    }).finally(() => {
      job.control = undefined;
    });
    if (this.hasEnded) return outcome;
    if (outcome.output) reply.completeWith(outcome.output);
    const newestId = job.engine.indexer.refresh(job.session.id)?.id;
    if (newestId && newestId !== job.session.id) job.followTo(newestId);
    return outcome;
  }

  private succeed({ usage, isCutOff }: Outcome): string | undefined {
    if (this.hasEnded) return undefined;
    const { session, stream, isStopped } = this.job;
    const reply = this.reply.finish(isCutOff);
    const tokens = usage?.input_tokens && !this.isAgent ? usage.input_tokens + usage.output_tokens : undefined;
    if (!this.end({ reply, usage }, tokens ? { tokens, chars: this.size + sizeOf([reply]) } : undefined))
      return undefined;

    if (isCutOff && isStopped) stream.send({ event: "cancel", data: { message: "Stopped." } });
    stream.send({
      event: "done",
      data: { session_id: session.id, usage: usage ?? { input_tokens: 0, output_tokens: 0 } },
    });
    stream.send({ event: "stream_end", data: { session_id: session.id } });
    return session.id;
  }

  private fail(failure: TurnFailure): string | undefined {
    if (this.hasEnded) return undefined;
    const { history, pending } = this.live;
    const told: TurnEvents["apperror"] =
      failure.type === "invalid_replay" ? recover(this.job, failure, history, pending.prompt) : failure;
    const { hasBegun } = this.reply;
    const reply = this.reply.finish(true);
    this.end(
      { reply: hasBegun ? reply : undefined, notice: errorNotice(`${told.message}\n\n${told.hint}`) },
      undefined,
      told,
    );
    return told.new_session_id;
  }

  /** False if the turn could not be saved. It then stays in the library, and is saved when that becomes possible. */
  private end(ending: TurnEnding, measure?: Measure, failure?: TurnEvents["apperror"]): boolean {
    const { engine, session, stream } = this.job;
    this.hasEnded = true;
    try {
      engine.library.update(turns).set({ ending }).where(eq(turns.streamId, stream.id)).run();
      session.write((writer, draft, target) => {
        writer.end(draft.files, target, this.live.pending, ending);
        draft.effects.push({ type: "turn-ended", streamId: stream.id });
        if (measure) draftRecord(engine, draft, session.ids, { measure });
      });
      session.publish();
      if (failure) stream.send({ event: "apperror", data: failure });
      return true;
    } catch (error) {
      const message = `The reply could not be saved yet. ${toFailure(error).error}`;
      const hint = "It is added to the session as soon as that can be written.";
      console.error(`Session ${session.id}: ${message}`);
      stream.send({ event: "apperror", data: failure ?? { type: "error", label: "Not saved", message, hint } });
      return false;
    }
  }
}
