import type { LanguageInput } from "shiki/core";

/** Each is a download of its own. Shiki's full set would add megabytes to the package for languages rarely met. */
const GRAMMARS: Record<string, () => LanguageInput> = {
  c: () => import("shiki/langs/c.mjs"),
  csharp: () => import("shiki/langs/csharp.mjs"),
  css: () => import("shiki/langs/css.mjs"),
  diff: () => import("shiki/langs/diff.mjs"),
  docker: () => import("shiki/langs/docker.mjs"),
  go: () => import("shiki/langs/go.mjs"),
  graphql: () => import("shiki/langs/graphql.mjs"),
  hcl: () => import("shiki/langs/hcl.mjs"),
  html: () => import("shiki/langs/html.mjs"),
  ini: () => import("shiki/langs/ini.mjs"),
  java: () => import("shiki/langs/java.mjs"),
  json: () => import("shiki/langs/json.mjs"),
  kotlin: () => import("shiki/langs/kotlin.mjs"),
  lua: () => import("shiki/langs/lua.mjs"),
  make: () => import("shiki/langs/make.mjs"),
  markdown: () => import("shiki/langs/markdown.mjs"),
  nix: () => import("shiki/langs/nix.mjs"),
  php: () => import("shiki/langs/php.mjs"),
  powershell: () => import("shiki/langs/powershell.mjs"),
  python: () => import("shiki/langs/python.mjs"),
  rust: () => import("shiki/langs/rust.mjs"),
  shellscript: () => import("shiki/langs/shellscript.mjs"),
  sql: () => import("shiki/langs/sql.mjs"),
  swift: () => import("shiki/langs/swift.mjs"),
  toml: () => import("shiki/langs/toml.mjs"),
  tsx: () => import("shiki/langs/tsx.mjs"),
  xml: () => import("shiki/langs/xml.mjs"),
  yaml: () => import("shiki/langs/yaml.mjs"),
};

/** Other names of a language, and near relatives that its grammar colours well enough. */
const ALIASES: Record<string, string[]> = {
  c: ["h", "cpp", "c++", "cc", "hpp"],
  csharp: ["cs", "c#"],
  css: ["scss", "less"],
  diff: ["patch"],
  docker: ["dockerfile"],
  go: ["golang"],
  hcl: ["terraform", "tf"],
  html: ["vue", "svelte"],
  ini: ["conf", "env", "properties"],
  json: ["jsonc", "jsonl", "json5"],
  kotlin: ["kt"],
  make: ["makefile"],
  markdown: ["md"],
  powershell: ["ps1", "pwsh"],
  python: ["py", "python3"],
  rust: ["rs"],
  shellscript: ["sh", "bash", "zsh", "shell", "console"],
  sql: ["psql", "postgresql", "mysql", "sqlite"],
  tsx: ["ts", "typescript", "js", "javascript", "jsx", "mjs", "cjs"],
  xml: ["svg"],
  yaml: ["yml"],
};

export function grammarOf(language: string): { name: string; load: () => LanguageInput } | undefined {
  const wanted = language.toLowerCase();
  const found = Object.entries(GRAMMARS).find(([name]) => name === wanted || ALIASES[name]?.includes(wanted));
  return found && { name: found[0], load: found[1] };
}
