// remark takes hundreds of bytes a character, and quadratic time on long blocks, so notes are parsed a stretch at a time.
import type { Root } from "mdast";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { visit } from "unist-util-visit";
import { lineAt } from "../../support/text.js";
import { spanOf } from "./spans.js";

type Point = NonNullable<Root["position"]>["start"];

const STRETCH_LENGTH = 4000;
/** Outside code and HTML, such a line reads the same whatever stands above it. */
const FRESH_LINE = /\n(?=[|#\p{L}]|[-*+] |\d+\. )|\n\n(?=\S)/gu;

// A table's marks are found just as well in a paragraph, which costs less and may be cut at any row.
const parser = unified()
  .use(remarkParse)
  .data("micromarkExtensions", [{ disable: { null: ["table"] } }])
  .use(remarkGfm)
  .freeze();

function freshLineAfter(source: string, offset: number): number {
  FRESH_LINE.lastIndex = offset;
  return FRESH_LINE.test(source) ? FRESH_LINE.lastIndex : source.length;
}

/** The blocks from `start` on, with places counted from there, and where the next stretch starts. */
function stretchAt(source: string, start: number, length: number): { tree: Root; end: number } {
  const end = freshLineAfter(source, start + length);
  const tree = parser.parse(source.slice(start, end));
  const last = tree.children.at(-1);
  if (end === source.length || (last?.type !== "code" && last?.type !== "html")) return { tree, end };
  // The last block may go on, so it is left for the next stretch.
  if (tree.children.length === 1) return stretchAt(source, start, 2 * (end - start));
  return {
    tree: { ...tree, children: tree.children.slice(0, -1) },
    end: source.lastIndexOf("\n", start + spanOf(last).start) + 1,
  };
}

export function parseBlocks(source: string): Root {
  const stretches: Root[] = [];
  for (let start = 0, linesAbove = 0; start < source.length; ) {
    const { tree, end } = stretchAt(source, start, STRETCH_LENGTH);
    const moved = ({ line, column, offset = 0 }: Point): Point => ({
      line: line + linesAbove,
      column,
      offset: offset + start,
    });
    visit(tree, (node) => {
      node.position &&= { start: moved(node.position.start), end: moved(node.position.end) };
    });
    // Plain text makes up most nodes, and has nothing to mark.
    visit(tree, "paragraph", (paragraph) => {
      paragraph.children = paragraph.children.filter(({ type }) => type !== "text");
    });
    stretches.push(tree);
    linesAbove += lineAt(source.slice(start, end), end - start) - 1;
    start = end;
  }
  return { type: "root", children: stretches.flatMap(({ children }) => children) };
}
