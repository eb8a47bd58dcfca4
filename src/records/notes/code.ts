// Code and nesting in notes, in the forms that GitHub and MkDocs read alike.
import type { Code, InlineCode, Nodes, Root } from "mdast";
import { type Rewrite, type Span, spanOf } from "./spans.js";

/** MkDocs nests by four spaces only. */
const LEVEL = "    ";
const LANGUAGE = /^\w[\w#.+-]*$/;
const FENCE_OPTIONS = /^(?: ?(?:title="[\w ./-]+"|linenums="\d+"|hl_lines="\d+(?:[ -]\d+)*"))+$/;
const MARKUP = /[<\]`~{]/;

function fenced({ value, lang, meta }: Code, typed: string, margin: string): string {
  const own = /^(?:`{3,}|~{3,})/.exec(typed)?.[0] ?? "```";
  const lines = value === "" ? [] : value.split("\n");
  const longest = lines.reduce((most, line) => Math.max(most, /^[\s>]*([`~]*)\s*$/.exec(line)?.[1]?.length ?? 0), 0);
  const fence = own.padEnd(longest + 1, own[0]);
  const info = lang && LANGUAGE.test(lang) ? lang + (meta && FENCE_OPTIONS.test(meta) ? ` ${meta}` : "") : "";
  return [fence + info, ...lines, fence].map((line) => (line === "" ? margin.trimEnd() : margin + line)).join("\n");
}

/** Blocks of code, and the margins of whatever stands in a list. */
export function blockRewrites(tree: Root, source: string, isInHtml: (span: Span) => boolean): Rewrite[] {
  const rewrites: Rewrite[] = [];
  const marginBefore = (offset: number): Span | null => {
    const start = offset === 0 ? 0 : source.lastIndexOf("\n", offset - 1) + 1;
    return /^[ \t>]*$/.test(source.slice(start, offset)) ? { start, end: offset } : null;
  };
  const setMargin = (span: Span | null, text: string): void => {
    if (span && source.slice(span.start, span.end) !== text) rewrites.push({ kind: "rewrite", text, ...span });
  };
  // After anything but a plain paragraph, MkDocs may take indented lines for more of a list.
  const isPlainParagraph = (node: Nodes | undefined): boolean =>
    node?.type === "paragraph" &&
    /^(?:\n\n)?\p{L}/u.test(source.slice(Math.max(0, spanOf(node).start - 2), spanOf(node).start + 1));
  const code = (node: Code, margin: string, previous: Nodes | undefined): Rewrite => {
    const { start, end } = spanOf(node);
    // A fence that its list or quote ends reaches into the next line's margin.
    const typed = source.slice(start, end).replace(/\n[ \t>]*$/, "");
    const span = { start, end: start + typed.length };
    const staysIndented =
      margin === "" &&
      /^\s/.test(typed) &&
      (!MARKUP.test(typed) || (isPlainParagraph(previous) && !isInHtml(span) && !/```|~~~|<!--/.test(typed)));
    if (staysIndented) return { kind: "rewrite", text: typed, ...span };
    const before = marginBefore(span.start);
    const text = (before ? "" : "\n") + fenced(node, typed, margin);
    return { kind: "rewrite", text, start: (before ?? span).start, end: span.end };
  };
  const walk = (node: Nodes, margin: string, inList: boolean, previous?: Nodes): void => {
    const { start, end } = spanOf(node);
    const within = (children: Nodes[], inner: string, listed: boolean): void => {
      for (const [at, child] of children.entries()) walk(child, inner, listed, children[at - 1]);
    };
    if (node.type === "list" && !inList && previous?.type === "paragraph") {
      // Without a blank line, MkDocs takes a list for more of the paragraph above.
      const at = spanOf(previous).end;
      if (source.slice(at, start).split("\n").length === 2)
        rewrites.push({ kind: "rewrite", text: `\n${margin.trimEnd()}`, start: at, end: at });
    }
    if (node.type === "code") rewrites.push(code(node, margin, previous));
    else if (node.type === "root" || node.type === "list") within(node.children, margin, inList);
    else if (node.type === "blockquote") within(node.children, `${margin}> `, inList);
    else if (node.type === "footnoteDefinition") within(node.children, margin + LEVEL, inList);
    else if (node.type === "listItem") {
      // Without a blank line, MkDocs takes an item for more of the last paragraph of the one above.
      const above = previous ? source.slice(spanOf(previous).start, start) : "";
      const runsOn = /\n[ \t>]*\n/.test(above) && !/\n[ \t>]*\n[ \t>]*$/.test(above);
      setMargin(marginBefore(start), runsOn ? `${margin.trimEnd()}\n${margin}` : margin);
      within(node.children, margin + LEVEL, true);
    } else if (inList && marginBefore(start)) {
      setMargin(marginBefore(start), margin);
      for (const line of source.slice(start, end).matchAll(/(?<=\n)[ \t>]*/g))
        setMargin({ start: start + line.index, end: start + line.index + line[0].length }, margin);
    }
  };
  walk(tree, "", false);
  return rewrites;
}

/** Whether MkDocs is sure to pair the backticks of this span as GitHub does. */
export function isPortable(node: InlineCode, source: string): boolean {
  const { start, end } = spanOf(node);
  return (
    !/^```|<!--|\n[ \t]*[^\p{L} \t]/u.test(source.slice(start, end)) &&
    !/[\\}]/.test(source[start - 1] ?? "") &&
    !source.startsWith("{{", end)
  );
}
