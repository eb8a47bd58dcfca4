import type { Definition, Image, Link, Nodes, Root } from "mdast";
import { visit } from "unist-util-visit";
import { MENTION, mentionReference, type Reference } from "./references.js";

export interface Span {
  start: number;
  end: number;
}

export type Mark = Span &
  (
    | { kind: "citation"; name: string }
    | { kind: "mention"; reference: Reference }
    | { kind: "pull-request"; number: string }
    | { kind: "destination"; url: string }
    /** A `<` that would open a tag, as in `blur<T>`. */
    | { kind: "angle" }
  );

// A name has a letter, which leaves initialisers such as {{1, 2}, {3, 4}} alone.
const CITATION = /(?<!\\)\{\{ *((?=[^{}\n]{0,200}[A-Za-z])\w[^{}\n]{0,300}?) *\}\}/g;
const PULL_REQUEST = /\bPR #(\d+)\b/g;
const HARMLESS_HTML = /<!--.*?-->|<\/?(?:br|hr|sub|sup|kbd|b|i|em|strong|code|details|summary)(?: open)? ?\/?>|(<)/gs;

export function spanOf({ position }: Nodes): Span {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

function startsIn(spans: Span[], { start }: Span): boolean {
  return spans.some((span) => span.start <= start && start < span.end);
}

function destinationMark(node: Link | Image | Definition, source: string): Mark[] {
  const { start, end } = spanOf(node);
  const label = node.type === "link" ? node.children.at(-1) : undefined;
  const from = label ? spanOf(label).end : start;
  const match = /(\](?:\(|:)\s*)(<[^>\n]*>|(?:[^\s()]|\([^\s()]*\))+)/.exec(source.slice(from, end));
  if (!match)
    return /^<(?!https?:|mailto:|[^:]*>)/i.test(source.slice(start, end))
      ? [{ kind: "angle", start, end: start + 1 }]
      : [];
  const at = from + match.index + (match[1]?.length ?? 0);
  return [{ kind: "destination", url: node.url, start: at, end: at + (match[2]?.length ?? 0) }];
}

/** Finds the marks by offset. Code is never touched, and a mention inside a link stays as it is. */
export function findMarks(tree: Root, source: string): Mark[] {
  const marks: Mark[] = [];
  const code: Span[] = [];
  const linked: Span[] = [];
  const matchesIn = (pattern: RegExp, { start, end }: Span): [RegExpExecArray, Span][] =>
    [...source.slice(start, end).matchAll(pattern)].map((match) => [
      match,
      { start: start + match.index, end: start + match.index + match[0].length },
    ]);

  visit(tree, (node) => {
    if (node.type === "code" || node.type === "inlineCode" || (node.type === "html" && node.value.startsWith("<!--")))
      code.push(spanOf(node));
    if (["link", "linkReference", "image", "imageReference", "definition", "heading"].includes(node.type))
      linked.push(spanOf(node));
    if (node.type === "link" || node.type === "image" || node.type === "definition")
      marks.push(...destinationMark(node, source));
    if (node.type !== "html") return;
    for (const [match, span] of matchesIn(HARMLESS_HTML, spanOf(node)))
      if (match[1]) marks.push({ kind: "angle", ...span });
  });

  const outside = (pattern: RegExp, taken: Span[]): [RegExpExecArray, Span][] =>
    matchesIn(pattern, { start: 0, end: source.length }).filter(([, span]) => !startsIn(taken, span));
  const citations = outside(CITATION, code).map(
    ([match, span]): Mark => ({ kind: "citation", name: match[1] ?? "", ...span }),
  );
  const taken = [...code, ...linked, ...citations];
  // `docs/adr-0743.md` is a path, not a mention.
  const mentions = outside(MENTION, taken).filter(
    ([, { start, end }]) =>
      !/^\.md/.test(source.slice(end, end + 3)) && !/[a-z]\/$/.test(source.slice(Math.max(0, start - 2), start)),
  );
  return [
    ...marks.filter((mark) => !startsIn(citations, mark)),
    ...citations,
    ...mentions.map(([match, span]): Mark => ({ kind: "mention", reference: mentionReference(match), ...span })),
    ...outside(PULL_REQUEST, taken).map(
      ([match, span]): Mark => ({ kind: "pull-request", number: match[1] ?? "", ...span }),
    ),
  ].sort((a, b) => a.start - b.start);
}
