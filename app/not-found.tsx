import { Signpost } from "lucide-react";
import { Page } from "@/components/shell/page";
import { buttonClass } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";

export default function NotFound() {
  const home = (
    <Link href="/" className={buttonClass()}>
      Go to Home
    </Link>
  );
  return (
    <Page title="Page not found">
      <EmptyState icon={Signpost} title="There is no page at this address" actions={home} />
    </Page>
  );
}
