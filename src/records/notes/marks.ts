import type { Definition, Image, Link, Root } from "mdast";
import { visit } from "unist-util-visit";
import { fold } from "../../support/text.js";
import { MENTION, mentionReference, type Reference } from "../references.js";
import { blockRewrites, isPortable } from "./code.js";
import { escapesIn, foldsIn, harmlessTags } from "./markup.js";
import { Coverage, matchesIn, type Rewrite, type Span, spanOf } from "./spans.js";

export type Mark =
  | Rewrite
  | (Span &
      (
        | { kind: "citation"; name: string; inHtml: boolean }
        | { kind: "mention"; reference: Reference }
        | { kind: "pull-request"; number: string }
        | { kind: "destination"; url: string }
        /** Inline code that MkDocs might not take as code. */
        | { kind: "code"; text: string }
      ));

// A name has a letter, which leaves initialisers such as {{1, 2}, {3, 4}} alone.
const CITATION = /(?<!\\)\{\{ *((?=[^{}\n]{0,200}[A-Za-z])\w[^{}\n]{0,300}?) *\}\}/g;
const PULL_REQUEST = /\bPR #(\d+)\b/g;
const COMMENT = /<!--(?!-?>)(?:(?!<!--).)*?-->/gs;
const DESTINATION = /(\][(:]\s*)(<[^>\n]*>|(?:[^\s()]|\([^\s()]*\))+)(?=\)|\s+["'()]|$)/;
const LINK_REFERENCE = /\[([^[\]]*)\](?:\[([^[\]]*)\])?/g;
const LINKED = ["link", "image", "definition", "heading"];

/** The destination, and the `](` or `]:` before it. */
function destinationIn(node: Link | Image | Definition, source: string): { opener: Span; mark: Mark } | null {
  const { start, end } = spanOf(node);
  if (!/[![]/.test(source[start] ?? "")) return null;
  const label = node.type === "link" ? node.children.at(-1) : undefined;
  const from = label ? spanOf(label).end : start;
  const match = DESTINATION.exec(source.slice(from, end).trimEnd());
  if (!match) return null;
  const opener = { start: from + match.index, end: from + match.index + (match[1]?.length ?? 0) };
  return {
    opener,
    mark: { kind: "destination", url: node.url, start: opener.end, end: opener.start + match[0].length },
  };
}

/** Finds the marks by offset, in order. Code keeps its text, and a mention inside a link stays as it is. */
export function findMarks(tree: Root, source: string): Mark[] {
  const hidden = new Coverage(source);
  const linked = new Coverage(source);
  const vouched = new Coverage(source, harmlessTags(source));
  const inlineCode: { span: Span; text: string; portable: boolean }[] = [];
  const defined = new Set<string>();
  const marks: Mark[] = [];
  const add = (mark: Mark): void => {
    marks.push(mark);
    vouched.add(mark);
  };

  visit(tree, (node) => {
    const span = spanOf(node);
    if (LINKED.includes(node.type)) linked.add(span);
    if (node.type === "definition") defined.add(fold(node.identifier));
    if (node.type === "code") hidden.add(span);
    // Stray backticks in two rows of a table are not a pair.
    if (node.type === "inlineCode" && !/\|\s*\n|\n[\s>]*\||\|.*\n.*\|/.test(node.value)) {
      hidden.add(span);
      inlineCode.push({ span, text: node.value, portable: isPortable(node, source) });
    }
    if (node.type === "footnoteDefinition") vouched.add({ ...span, end: source.indexOf("]:", span.start) + 2 });
    if (node.type === "link" || node.type === "image" || node.type === "definition") {
      const destination = destinationIn(node, source);
      if (destination) vouched.add(destination.opener);
      if (destination) add(destination.mark);
    }
    // What a comment holds is escaped like the rest, since parsers disagree on where it ends.
    for (const [, comment] of node.type === "html" ? matchesIn(source, COMMENT, span) : []) {
      hidden.add(comment);
      vouched.add({ ...comment, end: comment.start + 1 });
    }
  });

  // A definition may lie in another stretch than its uses, where the parser does not see it.
  for (const [[, text = "", label], span] of matchesIn(source, LINK_REFERENCE))
    if (defined.has(fold(label || text))) linked.add(span);

  const inHtml = new Coverage(source);
  for (const { open, close } of foldsIn(source, hidden)) {
    inHtml.add({ start: open.start, end: close.end });
    vouched.add(open);
    vouched.add(close);
  }
  for (const { span, text, portable } of inlineCode) {
    if (portable && !inHtml.holds(span)) vouched.add(span);
    else add({ kind: "code", text, ...span });
  }
  for (const rewrite of blockRewrites(tree, source, (span) => inHtml.holds(span))) add(rewrite);
  for (const [[, name = ""], span] of matchesIn(source, CITATION)) {
    if (hidden.holds(span) || vouched.holds(span) || name.includes("`")) continue;
    add({ kind: "citation", name, inHtml: inHtml.holds(span), ...span });
  }

  const isFree = (span: Span): boolean => ![hidden, linked, vouched].some((taken) => taken.holds(span));
  // `docs/adr-0743.md` is a path, not a mention.
  const isPath = ({ start, end }: Span): boolean =>
    source.startsWith(".md", end) || /[a-z]\/$/.test(source.slice(Math.max(0, start - 2), start));
  for (const [match, span] of matchesIn(source, MENTION))
    if (isFree(span) && !isPath(span)) add({ kind: "mention", reference: mentionReference(match), ...span });
  for (const [[, number = ""], span] of matchesIn(source, PULL_REQUEST))
    if (isFree(span)) add({ kind: "pull-request", number, ...span });
  return [...marks, ...escapesIn(source, vouched)].sort((a, b) => a.start - b.start || a.end - b.end);
}
