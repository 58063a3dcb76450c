import { CircleAlert } from "lucide-react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { Toaster, toast } from "sonner";
import { buttonClass } from "./button";
import type { Toast } from "./toast";

const GLANCE_MS = 4_000;
/** Long enough to read a reason, or to reach for Undo. */
const DECIDE_MS = 12_000;

const classNames = {
  toast: "flex w-full items-center gap-3 rounded-lg border bg-raised px-3.5 py-3 font-sans text-ink shadow-float",
  content: "min-w-0 flex-1",
  title: "font-medium",
  description: "wrap-anywhere line-clamp-4 text-muted",
  actionButton: buttonClass({ size: "sm" }),
};

const host = document.body.appendChild(document.createElement("div"));
const ABOVE_FOOTER = { bottom: "calc(var(--footer-height, 0px) + 1rem)" };

// A root of its own, mounted at once: a toast that is sent before the Toaster listens is lost.
flushSync(() => {
  createRoot(host).render(
    <Toaster
      expand
      position="bottom-right"
      offset={ABOVE_FOOTER}
      mobileOffset={ABOVE_FOOTER}
      icons={{ error: <CircleAlert className="text-danger" /> }}
      toastOptions={{ unstyled: true, classNames }}
    />,
  );
});

/** The action of each toast on the screen, oldest first. */
const offers = new Map<string | number, Toast["action"]>();

export function showToast({ title, description, failed, action }: Toast): void {
  // Otherwise Undo would lie exactly over Send.
  host.style.setProperty("--footer-height", `${document.querySelector("main footer")?.clientHeight ?? 0}px`);
  const withdraw = () => offers.delete(id);
  const id: string | number = (failed ? toast.error : toast)(title, {
    description,
    action: action && { label: action.label, onClick: () => withdraw() && action.onClick() },
    duration: failed || action ? DECIDE_MS : GLANCE_MS,
    onDismiss: withdraw,
    onAutoClose: withdraw,
  });
  offers.set(id, action);
}

export function pressLatest(label: string): void {
  const [id, action] = [...offers].findLast(([, offer]) => offer?.label === label) ?? [];
  if (id === undefined) return;
  offers.delete(id);
  toast.dismiss(id);
  action?.onClick();
}
