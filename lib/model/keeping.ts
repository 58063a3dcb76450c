export interface Keeping {
  /** Every session is copied, and not only those that are pinned or in Trash. */
  keep_everything: boolean;
  /** Sessions and subagents that have a kept copy. */
  copy_count: number;
  /** Those that the agent has dropped, so that the copy is all there is. */
  only_copy_count: number;
  /** Copies are being made or brought up to date. */
  busy: boolean;
}
