/** A cron job's runs, one a night. */
import { days, hours, reply, type Story, terminal, user } from "../script";

const NIGHTS = [
  { size: "48.3 GB", minutes: 21 },
  { size: "48.1 GB", minutes: 20 },
  { size: "47.9 GB", minutes: 34 },
  { size: "47.8 GB", minutes: 20 },
  { size: "47.6 GB", minutes: 19 },
];

export const scheduled = NIGHTS.map(
  ({ size, minutes }, night): Story => ({
    title: `Nightly backup check #${212 - night}`,
    source: "cron",
    project: "infra",
    model: "claude-haiku-4-5",
    minutesAgo: days(night) + hours(7),
    steps: [
      user("Verify last night's backup. Answer in one line unless something is wrong."),
      terminal("./scripts/verify-backup billing", `status: ok\nsize: ${size}\nduration: ${minutes} min`, {
        seconds: 12,
      }),
      reply(`The backup is sound: ${size}, written in ${minutes} minutes.`),
    ],
  }),
);
