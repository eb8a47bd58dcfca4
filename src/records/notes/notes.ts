import type { Heading, Root } from "mdast";
import { toString as plainText } from "mdast-util-to-string";
import { InputError } from "../../support/errors.js";
import { fold, lineAt } from "../../support/text.js";
import { parseBlocks } from "./blocks.js";
import { findMarks, type Mark } from "./marks.js";
import { type Span, spanOf } from "./spans.js";

interface NoteSection {
  /** Folded, to match a template's section; empty for text before the first heading. */
  key: string;
  heading: Span | null;
  body: Span;
}

/** People's prose, untouched, with the places where the page puts something in. */
export interface Notes {
  path: string;
  source: string;
  sections: NoteSection[];
  marks: Mark[];
  lineAt(offset: number): number;
}

const PAGE_SECTIONS =
  /^(?:summary|question|sources|findings|recommendations|alternativesexplored|openquestions|related)$/;

const CONFLICT_MARKER = /^(?:<{7}(?: |$)|>{7} \S)/m;
// MkDocs drops some control characters before it parses, which would join what stands around them.
const CONTROL = /[^\P{Cc}\n\t]/gu;

function sectionKey(heading: Heading): string {
  return fold(plainText(heading).replace(/^\d+[.)]\s+|[:;¶]/g, "")) || "-";
}

/** Sections start at `#` and `##`, or at the top level in use when the notes have neither. */
function splitSections(tree: Root, length: number): NoteSection[] {
  const headings = tree.children.filter((node) => node.type === "heading");
  const level = Math.max(2, Math.min(...new Set(headings.map(({ depth }) => depth))));
  const starts = headings.filter(({ depth }) => depth <= level);
  // The page has its own title, so the text under that of the notes is their introduction.
  const isTitle = (heading: Heading): boolean =>
    heading === starts[0] &&
    heading.depth === 1 &&
    starts.length > 1 &&
    starts.slice(1).every(({ depth }) => depth === 2) &&
    !PAGE_SECTIONS.test(sectionKey(heading));
  const endOf = (next: Heading | undefined): number => (next ? spanOf(next).start : length);
  return [
    { key: "", heading: null, body: { start: 0, end: endOf(starts[0]) } },
    ...starts.map((heading, at) => ({
      key: isTitle(heading) ? "" : sectionKey(heading),
      heading: {
        start: spanOf(heading.children[0] ?? heading).start,
        end: spanOf(heading.children.at(-1) ?? heading).end,
      },
      body: { start: spanOf(heading).end, end: endOf(starts[at + 1]) },
    })),
  ];
}

/** An open fence or comment runs to the end of the notes, and would swallow the rest of the page. */
function requireClosed(tree: Root, source: string, path: string): void {
  const last = tree.children.at(-1);
  const text = last ? source.slice(spanOf(last).start, spanOf(last).end).trimEnd() : "";
  const fence = last?.type === "code" ? /^(?:`{3,}|~{3,})/.exec(text)?.[0] : undefined;
  const openFence =
    fence !== undefined && !(text.includes("\n") && text.slice(text.lastIndexOf("\n")).trim().startsWith(fence));
  const openComment = last?.type === "html" && text.lastIndexOf("<!--") > text.lastIndexOf("-->");
  if (openFence || openComment) {
    throw new InputError(
      `this ${openFence ? "code block" : "comment"} is never closed. End it with ${fence ?? "-->"}`,
      path,
      last?.position?.start.line,
    );
  }
}

/** Counts on from the last answer, since marks are met in order and each may need its line. */
function lineFinder(source: string): Notes["lineAt"] {
  let last = { offset: 0, line: 1 };
  return (offset) => {
    const from = offset < last.offset ? { offset: 0, line: 1 } : last;
    last = { offset, line: from.line + lineAt(source.slice(from.offset), offset - from.offset) - 1 };
    return last.line;
  };
}

export function parseNotes(path: string, text: string): Notes {
  const source = text.replace(CONTROL, " ");
  const conflict = CONFLICT_MARKER.exec(source);
  if (conflict)
    throw new InputError("this is a Git conflict marker. Finish the merge first", path, lineAt(source, conflict.index));
  if (/^---\n\w+:.*\n(?:.*\n)*?---$/m.exec(source.slice(0, 2000))?.index === 0) {
    throw new InputError("front matter belongs in run.yaml; notes.md holds only prose", path, 1);
  }
  // Deep nesting takes remark quadratic time, and then its stack.
  if (/(?:[>[*_-] ?){200}/.test(source.replace(/^[-|: *_]+$/gm, "")))
    throw new InputError("nested too deeply to be prose", path);
  const tree = parseBlocks(source);
  requireClosed(tree, source, path);
  return {
    path,
    source,
    sections: splitSections(tree, source.length),
    marks: findMarks(tree, source),
    lineAt: lineFinder(source),
  };
}
