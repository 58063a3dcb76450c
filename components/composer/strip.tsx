import clsx from "clsx";
import { type LucideIcon, Plug } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";

interface StripProps {
  icon: LucideIcon;
  label: string;
  /** It waits for the user, and is announced. */
  urgent?: boolean;
  actions?: ReactNode;
  children: ReactNode;
}

/** Something to know or to decide, above the message box. */
export function Strip({ icon: Icon, label, urgent, actions, children }: StripProps) {
  return (
    <section
      aria-label={label}
      className={clsx(
        "flex flex-wrap items-center justify-end gap-x-3 gap-y-1.5 rounded-lg border py-1.5 pr-1.5 pl-3",
        urgent ? "border-warning/40 bg-warning/5" : "bg-surface",
      )}
    >
      <div className="flex min-w-0 flex-1 basis-44 gap-2.5 py-1" role={urgent ? "alert" : undefined}>
        <Icon className={clsx("mt-0.75 size-3.5", urgent ? "text-warning" : "text-faint")} />
        <div className="wrap-anywhere min-w-0 flex-1 text-muted">{children}</div>
      </div>
      {actions && <div className="flex items-center gap-1.5">{actions}</div>}
    </section>
  );
}

export function NoProvider() {
  const link = (
    <Link href="/settings" className={buttonClass({ size: "sm" })}>
      Add a provider
    </Link>
  );
  return (
    <Strip icon={Plug} label="No model is set up" actions={link}>
      Chat needs a provider.<span className="@max-2xl:hidden"> Until you add one, nothing leaves this machine.</span>
    </Strip>
  );
}
