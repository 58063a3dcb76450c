import { CircleAlert } from "lucide-react";
import { messageOf } from "@/lib/model/errors";
import { Button } from "./button";
import { EmptyState } from "./empty-state";

export function LoadFailure({ title, error, onRetry }: { title: string; error: unknown; onRetry: () => void }) {
  return (
    <EmptyState icon={CircleAlert} title={title} actions={<Button onClick={() => onRetry()}>Try again</Button>}>
      <p role="alert">{messageOf(error)}</p>
    </EmptyState>
  );
}
