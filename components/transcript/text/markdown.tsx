import ReactMarkdown, { type Components, type ExtraProps } from "react-markdown";
import remarkGfm from "remark-gfm";
import { ExternalLink, Picture } from "../media";
import { CodeBlock } from "./code-block";

/** Agents and people write tags as words, as in `use <rules>x</rules>`, so HTML is not syntax here. */
function remarkNoHtml(this: { data(): object }) {
  const data: { micromarkExtensions?: unknown[] } = this.data();
  data.micromarkExtensions = [...(data.micromarkExtensions ?? []), { disable: { null: ["htmlFlow", "htmlText"] } }];
}

const DEEPEST_NESTING = 60;

interface Branching {
  children?: Branching[];
}

/** Thousands of nested quotes would overflow React's stack where no boundary can catch it, so they stay as typed. */
function remarkShallow() {
  return (tree: Branching, source: object) => {
    let level = [tree];
    for (let depth = 0; depth < DEEPEST_NESTING; depth++) level = level.flatMap(({ children }) => children ?? []);
    if (level.length === 0) return tree;
    return { type: "root", children: [{ type: "paragraph", children: [{ type: "text", value: String(source) }] }] };
  };
}

function Fence({ node }: ExtraProps) {
  const code = node?.children[0];
  if (code?.type !== "element") return null;
  const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
  const language = /language-([^\s,]+)/.exec(String(code.properties.className))?.[1];
  return <CodeBlock code={text.replace(/\n$/, "")} language={language} />;
}

/** A cell this short, such as "2,140 ms", stays on one line however narrow its table. */
const SHORT_CELL_CHARS = 14;

const COMPONENTS: Components = {
  td: ({ style, children }) => (
    <td style={style} data-short={(typeof children === "string" && children.length <= SHORT_CELL_CHARS) || undefined}>
      {children}
    </td>
  ),
  pre: Fence,
  a: ({ href, children }) => <ExternalLink href={href}>{children}</ExternalLink>,
  img: ({ src, alt }) => <Picture url={String(src ?? "")} alt={alt} />,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "To do"} />,
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and keys scroll what has the focus
    <div tabIndex={0} className="table-frame">
      <table>{children}</table>
    </div>
  ),
};

// One tilde means "about", or a home folder, far more often than it means struck out.
const PLUGINS: Parameters<typeof ReactMarkdown>[0]["remarkPlugins"] = [
  [remarkGfm, { singleTilde: false }],
  remarkNoHtml,
  remarkShallow,
];

/** `ExternalLink` and `Picture` decide what may be done with an address. */
const keepUrl = (url: string) => url;

export function Markdown({ text }: { text: string }) {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={keepUrl}>
      {text}
    </ReactMarkdown>
  );
}
