import { SearchX, Trash2 } from "lucide-react";
import { usePathname } from "next/navigation";
import { useEffect } from "react";
import { sessionIdOf, sessionPath } from "@/components/api/paths";
import { useRouter } from "@/components/api/router";
import { buttonClass } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { RestoreButton, useWhereabouts } from "./whereabouts";

/** Says where the session went, and gives way to it as soon as it opens: restored, or found at last. */
export function MissingSession() {
  const id = sessionIdOf(usePathname()) ?? "";
  const router = useRouter();
  const { data: found, error } = useWhereabouts(id);
  const openId = found?.opens ? found.session_id : undefined;

  useEffect(() => {
    // Next leaves a not-found page only when the path changes.
    if (openId === id) location.reload();
    else if (openId) router.replace(sessionPath(openId));
  }, [openId, id, router]);

  const isInTrash = found?.answers[0]?.place === "trash";
  const actions = found && (
    <>
      <RestoreButton found={found} />
      <Link href={isInTrash ? "/trash" : "/search"} className={buttonClass()}>
        {isInTrash ? "Look in Trash" : "Search for it"}
      </Link>
    </>
  );
  return (
    <EmptyState icon={isInTrash ? Trash2 : SearchX} title="This session is not here" actions={actions}>
      <div role="status" className="min-h-5">
        {found?.title && <p className="font-medium text-ink">{found.title}</p>}
        {found ? found.answers.map((answer) => answer.text).join(" ") : error?.message}
      </div>
    </EmptyState>
  );
}
