import { messageOf } from "@/lib/model/errors";

export interface Toast {
  title: string;
  description?: string;
  failed?: boolean;
  action?: { label: string; onClick: () => void };
}

/** The toast library is fetched when it is first needed. */
export function toast(content: Toast): void {
  void import("./toaster").then(({ showToast }) => showToast(content));
}

/** Does what the newest "Undo" button on the screen does. */
export function undoLatest(): void {
  void import("./toaster").then(({ pressLatest }) => pressLatest("Undo"));
}

export function toastFailure(title: string, error: unknown): void {
  toast({ title, description: messageOf(error), failed: true });
}
