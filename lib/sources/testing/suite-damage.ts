import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { mutation } from "./mutations";
import { dialogue, found, openScene, TURNS } from "./scene";
import type { OpenBuilder } from "./store-builder";

const FUZZ = { seed: 20, numRuns: Number(process.env.FUZZ_RUNS ?? 60) };

export function damageTests(openBuilder: OpenBuilder) {
  test("a BOM and CRLF change nothing", async ({ skip }) => {
    const { app, store, main } = await openScene(openBuilder);
    skip(store.files(main).length === 0, "This store has no text files.");
    const { messages, title, children } = await app.open(main);
    for (const path of store.files(main)) {
      writeFileSync(path, `\uFEFF${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
    }
    await app.services.reindex();
    await app.rescan();
    expect(await app.open(main)).toMatchObject({ messages, title, children: [{ spawn: children[0]?.spawn }] });
  });

  test("random damage to one session breaks nothing else", async ({ skip }) => {
    const { app, store, main, older } = await openScene(openBuilder);
    const originals = store.files(main).map((path) => ({ path, bytes: readFileSync(path) }));
    skip(originals.length === 0, "This store has no text files.");
    const { messages } = await app.open(main);

    // Two writes within one tick of the file system's clock would look like one.
    let time = 1_800_000_000;
    function write(path: string, bytes: Buffer) {
      writeFileSync(path, bytes);
      utimesSync(path, ++time, time);
    }

    const harms = fc.array(fc.tuple(fc.nat(originals.length - 1), mutation), { minLength: 1, maxLength: 6 });
    const survives = fc.asyncProperty(harms, async (chosen) => {
      for (const [index, { path, bytes }] of originals.entries()) {
        const mine = chosen.filter(([file]) => file === index);
        write(
          path,
          mine.reduce<Buffer>((harmed, [, harm]) => harm(harmed), bytes),
        );
      }
      await app.rescan();
      const { status, body } = await app.get("/api/session", { session_id: main });
      expect([200, 404, 503]).toContain(status);
      // A refusal must give a reason about the file, not the words of a parser that fell over.
      expect(body.error ?? "").not.toMatch(/is not a function|not iterable|Cannot (read|convert|destructure)|Invalid/);
      expect(await app.ids()).toContain(older);
      expect(await dialogue(app, older)).toEqual([TURNS.older.prompt, TURNS.older.answer]);
      expect(await found(app, "deimos")).toEqual([older]);
    });
    await fc.assert(survives, FUZZ);

    for (const { path, bytes } of originals) write(path, bytes);
    await app.services.reindex();
    await app.rescan();
    expect((await app.open(main)).messages).toEqual(messages);
  });
}
