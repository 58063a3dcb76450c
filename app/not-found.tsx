import { Signpost } from "lucide-react";
import Link from "next/link";
import { Page } from "@/components/shell/page";
import { buttonClass } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function NotFound() {
  const home = (
    <Link href="/" prefetch={false} className={buttonClass()}>
      Go to Home
    </Link>
  );
  return (
    <Page title="Page not found">
      <EmptyState icon={Signpost} title="There is no page at this address" actions={home} />
    </Page>
  );
}
