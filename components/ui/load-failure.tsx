import { CircleAlert } from "lucide-react";
import { messageOf } from "@/lib/model/errors";
import { Button } from "./button";
import { EmptyState } from "./empty-state";

interface LoadFailureProps {
  title: string;
  heading?: "h1" | "h2";
  error: unknown;
  onRetry: () => void;
}

export function LoadFailure({ error, onRetry, ...props }: LoadFailureProps) {
  return (
    <EmptyState icon={CircleAlert} {...props} actions={<Button onClick={() => onRetry()}>Try again</Button>}>
      <p role="alert">{messageOf(error)}</p>
    </EmptyState>
  );
}
