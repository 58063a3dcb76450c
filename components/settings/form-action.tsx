import { type SubmitEvent, useState } from "react";
import { messageOf } from "@/lib/model/errors";

type Values = Record<string, string | undefined>;

/** Runs an action on a form's values. The reason for a failure is drawn in place, since a toast would be behind a dialog. */
export function useFormAction(action: (values: Values) => Promise<unknown>) {
  const [reason, setReason] = useState<string>();

  async function run(values: Values): Promise<boolean> {
    setReason(undefined);
    try {
      await action(values);
      return true;
    } catch (error) {
      setReason(messageOf(error));
      return false;
    }
  }

  async function submit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    const entries = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
    if (await run(Object.fromEntries(entries))) form.reset();
  }

  const failure = reason && (
    <p role="alert" className="wrap-anywhere mt-2 text-danger">
      {reason}
    </p>
  );
  return { submit, run, failure };
}
