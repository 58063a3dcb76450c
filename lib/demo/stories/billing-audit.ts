/** Three subagents in parallel: one delegates in turn, and one fails. */
import {
  code,
  delegate,
  paragraphs,
  readFile,
  reply,
  type Story,
  type Subagent,
  table,
  terminal,
  user,
  writeFile,
} from "../script";

const MIGRATION = `CREATE INDEX CONCURRENTLY invoices_account_period
  ON invoices (account_id, period_start DESC);

CREATE INDEX CONCURRENTLY usage_events_unbilled
  ON usage_events (account_id) WHERE invoice_id IS NULL;`;

const timeTheIndexes: Subagent = {
  goal: "Time both indexes on a staging copy",
  steps: [
    terminal("psql $STAGING_URL -f /tmp/candidates.sql", "CREATE INDEX\nCREATE INDEX", { seconds: 21.4 }),
    terminal(
      "psql $STAGING_URL -f bench/month-end.sql | grep 'Execution Time'",
      " Execution Time: 11.902 ms\n Execution Time: 38.417 ms",
      { seconds: 1.3 },
    ),
    reply("With the indexes, the invoice list takes **12 ms** and the unbilled usage query **38 ms**."),
  ],
};

const postgres: Subagent = {
  goal: "Find missing indexes in Postgres",
  steps: [
    terminal(
      "psql $REPLICA_URL -f scripts/slowest-queries.sql",
      ` calls | mean_ms | query
-------+---------+------------------------------------------------------------------
 18240 |  2140.6 | SELECT * FROM usage_events WHERE account_id = $1 AND invoice_id IS NULL
 91377 |   860.2 | SELECT * FROM invoices WHERE account_id = $1 ORDER BY period_start DESC
  4410 |    14.8 | UPDATE subscriptions SET renews_at = $1 WHERE id = $2
(3 rows)`,
      { seconds: 1.8 },
    ),
    delegate(timeTheIndexes),
    reply(
      paragraphs(
        "Two queries scan a whole table on every call. Together they are 94% of database time at month end.",
        table(
          ["Table", "Rows", "Now", "Indexed"],
          ["`usage_events`", "41 M", "2,140 ms", "38 ms"],
          ["`invoices`", "6.2 M", "860 ms", "12 ms"],
        ),
        code("sql", MIGRATION),
        "The second index is partial, so it stays near 30 MB: a row leaves it once it is invoiced.",
      ),
      "Only 2% of usage events are unbilled at any time, so a partial index is far smaller than a composite one.",
    ),
  ],
};

const rounding: Subagent = {
  goal: "Check invoice totals for rounding errors",
  steps: [
    readFile(
      "src/invoices/total.ts",
      `export function total(lines: Line[]): Cents {
  return sum(lines.map((line) => Math.round(line.quantity * line.unitPrice)));
}`,
    ),
    terminal("npm run reconcile -- --months 12", "Checked 212,906 invoices against the ledger.\n0 differences.", {
      seconds: 24.7,
    }),
    reply("No errors. Amounts are whole cents, each line is rounded once, and all 212,906 invoices match the ledger."),
  ],
};

const mysql: Subagent = {
  goal: "Audit the legacy MySQL replica",
  steps: [
    terminal(
      "mysql --login-path=legacy -e 'SELECT * FROM sys.statements_with_full_table_scans'",
      "ERROR 1142 (42000): SELECT command denied to user 'audit' for table 'statements_with_full_table_scans'",
      { exitCode: 1 },
    ),
  ],
  error: "The `audit` user may not read the `sys` schema, so the slow queries cannot be listed.",
};

export const billingAudit: Story = {
  title: "Billing audit before month end",
  source: "webui",
  project: "billing",
  pinned: true,
  minutesAgo: 6,
  steps: [
    user("Last month's invoice run took 11 hours. Audit both databases and the totals before Friday's run."),
    terminal("ls migrations | tail -3", "0139_tax_rates.sql\n0140_credit_notes.sql\n0141_usage_events.sql", {
      seconds: 0.2,
    }),
    delegate(postgres, rounding, mysql),
    writeFile("migrations/0142_month_end_indexes.sql", MIGRATION),
    reply(
      paragraphs(
        "The run is slow because of **two missing indexes**. I wrote the migration, and have not applied it.",
        table(
          ["Check", "Finding", "Next step"],
          ["Postgres", "Two full scans take 94% of the time", "Apply migration 0142"],
          ["Totals", "212,906 invoices match the ledger", "None"],
          ["MySQL", "Not audited: access denied", "Grant `SELECT` on `sys.*`"],
        ),
        code("sql", MIGRATION),
        "At the timings from staging, Friday's run should take about 25 minutes.",
      ),
      "Two of the three audits finished. The MySQL one needs a grant that I should ask for, not work around.",
    ),
  ],
};
