/** Whatever one session's files and rows hold, it opens or says why not, and no other session is lost. */
import { readFileSync, rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { statusOf } from "@/lib/engine/status";
import { chat } from "./testing/home";
import { scratchHome } from "./testing/scratch-home";

/** For a longer hunt, set `THREADKEEP_TEST_SEED` and `THREADKEEP_TEST_RUNS`. */
const { THREADKEEP_TEST_SEED = 1, THREADKEEP_TEST_RUNS = 50 } = process.env;
// A failure leaves its session in the home, so it cannot be shrunk.
const RUNS = { seed: Number(THREADKEEP_TEST_SEED), numRuns: Number(THREADKEEP_TEST_RUNS), endOnFailure: true };
const words = (text: string) => text.split(/\s+/);

/** Values that the reader looks for, so that random data gets past its first checks. */
const telling = fc.constantFrom(
  ...words(`user assistant tool system subagent compression fork text image_url tool_use tool_result thinking
    delegate_task dispatched other __proto__ constructor`),
  "\0json:[",
  "[CONTEXT COMPACTION] x",
  "[ASYNC DELEGATION COMPLETE d]",
  "\ud800",
  1e300,
  -1,
);
const innerKey = fc.constantFrom(
  ...words(`type text image_url url source data function name arguments id call_id content results task_index status
    tasks goal goals delegation_id _delegate_from _branched_from _multimodal toString`),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    telling,
    fc.jsonValue({ maxDepth: 0 }),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(innerKey, tie("value"), { maxKeys: 4 }),
    tie("value").map((inner) => JSON.stringify(inner)),
    tie("value").map((inner) => `\0json:${JSON.stringify(inner)}`),
  ),
}));
const fieldsOf = (keys: string, values = value) => fc.dictionary(fc.constantFrom(...words(keys)), values);

const MESSAGE_COLUMNS = `role content tool_calls tool_call_id tool_name timestamp finish_reason reasoning active
  compacted codex_message_items _compressed_summary display_kind display_metadata`;
const role = fc.record({ role: fc.constantFrom("user", "assistant", "tool") });
const messagesOf = (keys: string, values = value) =>
  fc.array(fc.tuple(role, fieldsOf(keys, values)).map((parts) => Object.assign({}, ...parts)));

const sidecar = fc.record({
  fields: fieldsOf(`title workspace model profile project_id parent_session_id created_at updated_at pinned source_tag
    estimated_cost input_tokens message_count pre_compression_snapshot pending_user_message pending_attachments
    pending_started_at truncation_watermark truncation_boundary clear_generation context_messages tool_calls`),
  messages: fc.oneof(messagesOf(`${MESSAGE_COLUMNS} attachments model _error _partial _threadkeep`), fc.array(value)),
});

const cell = fc.oneof(
  value.map((each) => (typeof each === "boolean" ? Number(each) : (each ?? ""))),
  fc.uint8Array().map((bytes) => Buffer.from(bytes)),
);
const rows = fc.record({
  columns: fieldsOf(
    `source created_source model model_config started_at ended_at end_reason title cwd last_activity_at input_tokens
    estimated_cost_usd pinned`,
    cell,
  ),
  messages: messagesOf(MESSAGE_COLUMNS, cell),
});

/** Runs `store` for each input on one home, and puts each result through its paces. */
async function fuzz(inputs, store) {
  const { hermes, start } = scratchHome();
  hermes.webSession("web", chat("web")).agentSession("cli", "cli", chat("cli"));
  const app = await start();
  let runs = 0;

  async function check(input) {
    // A new id each time, because a session that the input pins is kept.
    const id = `fuzzed-${runs++}`;
    const request = { session_id: id };
    store(hermes, id, input);
    await app.rescan();
    expect(await app.ids()).toEqual(expect.arrayContaining(["web", "cli"]));
    const problems = statusOf(app.engine).sources.flatMap((source) => source.problems);
    const opened = await app.get("/api/session", request);
    if (opened.status !== 200) expect(problems).toMatchObject([{ path: hermes.path(`${id}.json`) }]);
    else if (problems.length === 0) {
      const cut = await app.post("/api/session/truncate", { ...request, keep_count: 1 });
      expect(cut.status, cut.body.error).not.toBe(500);
      if (cut.body.trash_id) {
        expect(cut.body.session.message_count).toBe(1);
        expect(await app.services.run("restore", { trash_id: cut.body.trash_id })).toMatchObject({ forked: false });
        expect((await app.get("/api/session", request)).body.session.messages).toEqual(opened.body.session.messages);
      }
    }
    hermes.prune(id).write("_index.json", []);
    rmSync(hermes.path(`${id}.json`), { force: true });
    await app.rescan();
  }
  await fc.assert(fc.asyncProperty(inputs, check), RUNS);
}

const writeSidecar = (hermes, id, { fields, messages }) =>
  hermes.write(`${id}.json`, { session_id: id, ...fields, messages });
const writeRows = (hermes, id, { columns, messages }) =>
  hermes.agentSession(id, "cli", messages, { started_at: 0, ...columns });

test("a sidecar with any values", () => fuzz(sidecar, writeSidecar));

test("rows with any values", () => fuzz(rows, writeRows));

test("both at once", () =>
  fuzz(fc.tuple(sidecar, rows), (hermes, id, [file, stored]) => writeRows(writeSidecar(hermes, id, file), id, stored)));

test("a sidecar with any bytes changed", () =>
  fuzz(fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 }), (hermes, id, edits) => {
    const bytes = Buffer.from(readFileSync(hermes.path("web.json"), "utf8").replace('"web"', `"${id}"`));
    for (const [position, byte] of edits) bytes[position % bytes.length] = byte;
    hermes.write(`${id}.json`, bytes);
  }));
