/** OpenClaw as a household's assistant: a chat that was reset, and its successor, which sends out a subagent. */
import { join } from "node:path";
import { FileStore } from "@/lib/sources/openclaw/testing/file-store";
import { subagentPrompt, usage } from "@/lib/sources/openclaw/testing/transcript";
import { days, hours, paragraphs, table } from "./script";

const KEY = "agent:main:main";
const TASK =
  "Find the direct trains from Vienna to Graz on Saturday morning, with their prices for two adults and a bicycle.";

const TRAINS = table(
  ["Leaves", "Arrives", "Two adults and a bicycle"],
  ["07:58", "10:33", "€41.80"],
  ["08:58", "11:33", "€61.80"],
  ["09:58", "12:33", "no room for the bicycle"],
);

export function writeOpenClawHome(home: string, now: number): void {
  const store = new FileStore(join(home, ".openclaw"));
  let time = 0;
  const clock = () => {
    time += 4.5;
    return time;
  };
  function start(key: string, entry: object) {
    const reply = { model: "claude-sonnet-4-5", ...usage(0.013, 900, 140, 11_000) };
    return store.start(key, { status: "done", lastInteractionAt: time * 1000, ...entry }, { clock, reply });
  }

  time = now - days(6) * 60;
  const earlier = start(KEY, {});
  earlier.user("When did I last descale the coffee machine?");
  earlier.call("read", { path: "memory/household.md" })("- Coffee machine descaled 11 weeks ago (every 12 weeks)");
  earlier.reply("Eleven weeks ago, so it is due next week.");
  store.archive(earlier.id, "reset");

  time = now - hours(7) * 60;
  const chat = start(KEY, { label: "Weekend in Graz", channel: "telegram" });
  chat.user("We want to go to Graz on Saturday and take one bike. Which train, and will it rain?");
  const searcher = start(chat.spawn(TASK, "Trains to Graz"), { spawnedBy: KEY });
  chat.call("exec", { command: "weather --city Graz --day saturday" })(
    "Graz, Saturday: 14 to 21 °C, showers after 17:00",
  );
  chat.reply("It stays dry until about five. I'm looking up the trains now.");

  searcher.user(subagentPrompt(TASK));
  searcher.call("web_fetch", { url: "https://trains.example.com/vienna/graz?day=saturday&adults=2&bicycles=1" })(
    "07:58–10:33 €41.80 · 08:58–11:33 €61.80 · 09:58–12:33 bicycle spaces sold out",
  );
  searcher.reply(TRAINS);

  chat.reply(paragraphs("Take the **07:58**. It is the cheapest, and the bicycle needs a reservation.", TRAINS));
  time += 90;
  chat.user("07:58 it is. Put it on the list.");
  chat.call("edit", {
    path: "todo.md",
    oldText: "- [ ] Plan the weekend",
    newText:
      "- [x] Plan the weekend\n- [ ] Book Saturday's 07:58 to Graz, with a bicycle space\n- [ ] Pack rain jackets",
  })("Successfully replaced text in todo.md.");
  chat.reply("Added, along with rain jackets for the evening.");
}
