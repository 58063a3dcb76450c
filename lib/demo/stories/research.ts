/** Sessions of a second Hermes profile. */
import { days, delegate, hours, paragraphs, reply, type Story, table, terminal, user } from "../script";

export const research: Story[] = [
  {
    title: "Choose a job queue",
    source: "cli",
    profile: "research",
    project: "billing",
    minutesAgo: days(1) + hours(1),
    steps: [
      user("We peak at 300 jobs a second. Is Postgres enough as a queue, or do we need Redis? Measure it."),
      delegate(
        {
          goal: "Benchmark a Postgres queue with SKIP LOCKED",
          steps: [
            terminal("./bench/queue postgres --workers 16", "4,180 jobs/s   p99 pickup 19 ms", { seconds: 62 }),
            reply("4,180 jobs a second. After a kill in mid-run, no job was lost or run twice."),
          ],
        },
        {
          goal: "Benchmark Redis streams",
          steps: [
            terminal("./bench/queue redis --workers 16", "38,900 jobs/s   p99 pickup 2 ms", { seconds: 35 }),
            reply("38,900 jobs a second. With the default fsync setting, a kill lost the last 0.7 s of jobs."),
          ],
        },
      ),
      reply(
        paragraphs(
          "**Stay on Postgres.** It has fourteen times the room you need, and a job commits together with its invoice.",
          table(
            ["", "Postgres", "Redis"],
            ["Jobs a second", "4,180", "38,900"],
            ["Pickup, p99", "19 ms", "2 ms"],
            ["Lost in a crash", "None", "Up to 1 s"],
          ),
        ),
      ),
    ],
  },
  {
    title: "How long must the pricing test run?",
    source: "webui",
    profile: "research",
    minutesAgo: days(6),
    steps: [
      user("We convert 3% of 4,000 visitors a day. How long until we can see a lift to 3.3%?"),
      reply(
        "About **four weeks**. At 80% power and 5% significance you need roughly 53,000 visitors in each arm, which is 27 days of traffic. Fix the end date now: stopping on the first good day would make a false result far more likely.",
        "n = (1.96 + 0.84)² × 2 × 0.0315 × 0.9685 / 0.003² ≈ 53,000 in each arm.",
      ),
    ],
  },
];
