export const EXPORT_FORMATS = ["json", "md", "html"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];
