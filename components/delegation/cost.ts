import { formatCost } from "@/components/ui/format";

/** A total that leaves out some unknown cost is a lower bound, and is written as one: "$4.20+". */
export function formatTotalCost(usd: number | null, partial: boolean): string {
  return usd !== null && partial ? `${formatCost(usd)}+` : formatCost(usd);
}
