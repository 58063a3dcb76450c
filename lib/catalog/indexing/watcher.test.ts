import { watch } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { chat, folderStore } from "../testing/folder-source";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, watch: vi.fn(fs.watch) };
});

const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 20 });

function runOutOfWatches() {
  vi.mocked(watch).mockImplementation(() => {
    throw Object.assign(new Error("System limit for number of file watchers reached"), { code: "ENOSPC" });
  });
  onTestFinished(() => vi.mocked(watch).mockReset());
}

test("a folder that cannot be watched is still followed, with a warning that goes when it can", async () => {
  runOutOfWatches();
  const store = folderStore();
  const app = await store.start();
  await eventually(() =>
    expect(app.services.status().warnings).toEqual([expect.stringMatching(/store may show late/)]),
  );

  store.write("a", chat(["hello"]));
  await eventually(async () => expect(await app.ids()).toEqual(["a"]));

  vi.mocked(watch).mockReset();
  await eventually(() => expect(app.services.status().warnings).toEqual([]));
});

test("the longer its scan takes, the longer a folder that cannot be watched rests", async () => {
  runOutOfWatches();
  const app = await folderStore().start();
  const [schedule] = app.engine.indexer.schedules;
  const clock = vi.spyOn(performance, "now");
  onTestFinished(() => clock.mockRestore());
  const isDueAt = (time) => {
    clock.mockReturnValue(time);
    schedule.poll();
    return schedule.due;
  };

  clock.mockReturnValue(0);
  schedule.started();
  clock.mockReturnValue(500);
  schedule.finished();
  expect([isDueAt(9_000), isDueAt(11_000)]).toEqual([false, true]);
});
