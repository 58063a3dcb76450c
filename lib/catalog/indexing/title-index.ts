import type { SessionRow } from "@/db/catalog/schema";
import { perConnection } from "@/lib/per-connection";
import type { Catalog } from "../database";
import { titleText } from "../search/title-text";
import { wordTable } from "../word-index/word-table";

const titleIndex = perConnection(({ $client }) => wordTable($client, "title_index"));

export function indexTitle(catalog: Catalog, before: SessionRow | undefined, after: SessionRow | undefined): void {
  if (before && after && titleText(before) === titleText(after)) return;
  if (before) titleIndex(catalog).remove(before.slot, titleText(before));
  if (after) titleIndex(catalog).add(after.slot, titleText(after));
}
