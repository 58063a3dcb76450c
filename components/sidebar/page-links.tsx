import clsx from "clsx";
import { usePathname } from "next/navigation";
import { useStatus } from "@/components/live/live-provider";
import { PAGES } from "@/components/shell/pages";
import { Badge } from "@/components/ui/badge";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Link } from "@/components/ui/link";

export function PageLinks({ onNavigate }: { onNavigate: () => void }) {
  const pathname = usePathname();
  return (
    <nav aria-label="Pages" className="grid grid-cols-2 gap-x-1">
      {PAGES.map(({ href, label, icon: Icon }) => (
        <Link
          key={href}
          href={href}
          aria-current={pathname === href ? "page" : undefined}
          className={clsx(
            "flex h-7.5 touch:h-11 items-center gap-2 rounded-md px-2",
            pathname === href ? "bg-accent-soft text-ink" : "text-muted hover:bg-hover hover:text-ink",
          )}
          onClick={onNavigate}
        >
          <Icon />
          {label}
          {href === "/trash" && <TrashCount />}
        </Link>
      ))}
    </nav>
  );
}

function TrashCount() {
  const { count, changed } = useStatus().trash;
  if (changed > 0) {
    const flag = `${formatCount(changed, "deleted session")} gained messages`;
    return (
      <Badge tone="warning" role="img" aria-label={flag} title={flag}>
        {formatNumber(changed)} new
      </Badge>
    );
  }
  return count > 0 && <span className="text-faint text-xs tabular-nums">{formatNumber(count)}</span>;
}
