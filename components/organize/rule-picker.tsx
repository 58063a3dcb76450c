import { Checkbox } from "@/components/ui/checkbox";
import { Input, Select } from "@/components/ui/field";
import { RULES, type Rule } from "@/lib/model/organize";

export interface RuleChoice {
  rule: Rule;
  days: string;
  limit: string;
  include_pinned: boolean;
}

const LABELS: Record<Rule, string> = {
  empty: "Empty sessions",
  automated: "Cron and other automated runs",
  old: "Any session",
  largest: "The largest sessions",
  orphans: "Subagents whose parent is gone",
};

export function choiceIn(params: Pick<URLSearchParams, "get">): RuleChoice {
  return {
    rule: RULES.find((rule) => rule === params.get("rule")) ?? "empty",
    days: params.get("days") ?? "30",
    limit: params.get("limit") ?? "20",
    include_pinned: params.get("include_pinned") === "true",
  };
}

export function RulePicker({ choice, onChange }: { choice: RuleChoice; onChange: (choice: RuleChoice) => void }) {
  const { rule } = choice;
  const figure = (name: "days" | "limit", label: string) => (
    <Input
      aria-label={label}
      inputMode="numeric"
      maxLength={5}
      className="w-16 text-right tabular-nums"
      value={choice[name]}
      onChange={(event) => onChange({ ...choice, [name]: event.target.value.replace(/\D/g, "") })}
    />
  );

  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
      <Select
        aria-label="Rule"
        value={rule}
        onChange={(event) => onChange({ ...choice, rule: event.target.value as Rule })}
      >
        {RULES.map((each) => (
          <option key={each} value={each}>
            {LABELS[each]}
          </option>
        ))}
      </Select>
      {(rule === "automated" || rule === "old") && (
        <span className="flex items-center gap-2 text-muted">older than {figure("days", "Days")} days</span>
      )}
      {rule === "largest" && (
        <span className="flex items-center gap-2 text-muted">top {figure("limit", "How many")}</span>
      )}
      {rule !== "orphans" && (
        <Checkbox
          className="md:ml-auto"
          checked={choice.include_pinned}
          onChange={(include_pinned) => onChange({ ...choice, include_pinned })}
        >
          Include pinned
        </Checkbox>
      )}
    </div>
  );
}
