/** A long terminal session that Hermes compressed twice. */
import {
  code,
  compression,
  delegate,
  paragraphs,
  patch,
  readFile,
  reply,
  type Story,
  table,
  terminal,
  user,
} from "../script";

const ONE_BY_ONE = `  const rates = [];
  for (const carrier of carriers) {
    rates.push(await carrier.quote(parcel));
  }`;

const TOGETHER = `  const quotes = await Promise.allSettled(
    carriers.map((carrier) => carrier.quote(parcel, { signal: AbortSignal.timeout(800) })),
  );
  const rates = quotes.flatMap((quote) => (quote.status === "fulfilled" ? [quote.value] : []));`;

export const checkoutLatency: Story = {
  title: "Why is checkout p99 at four seconds?",
  source: "cli",
  project: "storefront",
  minutesAgo: 48,
  steps: [
    user("Checkout p99 went from 900 ms to 4 s on Tuesday. The median hardly moved. Find out why."),
    terminal(
      "git log --since='last monday' --oneline -- src/checkout",
      "9f31c2e Offer a third carrier\n4be07d1 Show gift card balance\nc52a9f0 Rename address fields",
    ),
    delegate(
      {
        goal: "Break down the slowest checkout traces",
        steps: [
          terminal(
            "./scripts/traces --route /checkout --slowest 200 --by span",
            "shipping.quote   3,310 ms\ntax.calculate      190 ms\ncart.load           42 ms",
            { seconds: 9.1 },
          ),
          reply("In the 200 slowest traces, `shipping.quote` takes 3.3 s of 4. Its three calls never overlap."),
        ],
      },
      {
        goal: "Rule out the database",
        steps: [
          terminal("./scripts/pool-stats --days 7", "wait p99: 3 ms   in use (max): 14 of 40   deadlocks: 0"),
          reply("The database is not involved: the pool never passed 14 of 40, and waits stay under 3 ms."),
        ],
      },
    ),
    readFile("src/checkout/shipping.ts", `export async function shippingRates(parcel: Parcel) {\n${ONE_BY_ONE}\n}`),
    reply(
      "Carriers are asked one after another, with no timeout. The one added on Tuesday usually answers in 120 ms, but 2% of its calls take three seconds. That moves the tail and leaves the median alone.",
      "A flat median with a long tail points to a rare slow dependency rather than more work per request.",
    ),
    compression(
      "Checkout p99 rose because shippingRates() awaits three carriers in turn, without a timeout. The database is ruled out. No code has changed yet.",
    ),
    user("Ask them in parallel, and drop any that is slow."),
    patch("src/checkout/shipping.ts", ONE_BY_ONE, TOGETHER),
    terminal(
      "npm test -- shipping",
      "✗ offers the flat rate when no carrier answers\n  expected [] to equal [ { name: 'Standard', cents: 590 } ]\n\n1 failed, 11 passed",
      { seconds: 4.2, exitCode: 1 },
    ),
    patch("src/checkout/shipping.ts", "  return rates;", "  return rates.length > 0 ? rates : [FLAT_RATE];"),
    terminal("npm test -- shipping", "12 passed", { seconds: 3.9 }),
    reply(
      paragraphs(
        "Done. Each carrier now gets 800 ms:",
        code("ts", TOGETHER.replace(/^ {2}/gm, "")),
        "A test caught that the flat rate depended on an exception, so that fallback is now explicit.",
      ),
    ),
    compression("shippingRates() now asks carriers in parallel with an 800 ms timeout and a flat-rate fallback."),
    user("Replay Tuesday's traffic against it."),
    terminal("./scripts/replay --day tuesday --route /checkout", "48,211 requests  p50 312  p95 640  p99 1,050", {
      seconds: 94,
    }),
    reply(
      paragraphs(
        table(
          ["", "Before", "After"],
          ["p50", "540 ms", "312 ms"],
          ["p95", "980 ms", "640 ms"],
          ["p99", "4,020 ms", "**1,050 ms**"],
        ),
        "In 1.9% of checkouts the new carrier is left out. Nobody was shown fewer than two options.",
      ),
    ),
  ],
};
