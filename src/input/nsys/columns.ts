import { Header } from "../csv/header.js";
import type { Context, CsvForm, Table } from "../form.js";
import { gpuTrace } from "../gpu-trace.js";
import { NSYS_COMMAND } from "../refusal.js";
import { textRows } from "../text-rows.js";
import { nsysExecSummary, nsysRangeSummary, nsysSummary } from "./summary.js";

export const NSYS_FORMS: CsvForm[] = [nsysSummary, nsysExecSummary, nsysRangeSummary, gpuTrace];

// A paste may have lost all but one space between headings, so those of two words are known by name.
const HEADING = /(?:Total (?:Time|Dur)|(?:NVTX|API|Queue|Kern|Kernel) \w+|[^\s(]+)(?: ?\([^)]*\))?/g;
const RULER = /^\s*-{2,}(?: +-+)+\s*$/;
const NUMBER = String.raw`\d[\d.,'\u00a0\u202f]*(?:e[+-]?\d+)?(?:%| ?[numµμ]?s\b)?`;

/** What a column's cells look like. */
function cellPattern(label: string): string {
  if (/XYZ$/.test(label)) return String.raw`\d+\s+\d+\s+\d+`;
  if (/^(?:Category|Style|API Name|API Function|\w+MemKd)$/.test(label)) return String.raw`[A-Za-z]\S*`;
  return /^(?:Name|Kernel Name|Operation|Device|NVTX Range)$/.test(label) ? String.raw`\S.*?` : NUMBER;
}

/** Cuts rows where the rule of dashes has its gaps. Only this can tell which cells are empty. */
function cutter(ruler: string, patterns: RegExp[]): (line: string) => string[] | null {
  const spans = [...ruler.matchAll(/-+/g)].map(({ index, 0: dashes }) => ({ index, end: index + dashes.length }));
  const [first] = spans;
  if (!first || spans.length !== patterns.length) return () => null;

  function cut(line: string, shift: number): string[] | null {
    const starts = spans.map(({ index }) => Math.max(index + shift, 0));
    if (starts.some((start) => start > 0 && line[start - 1] !== " ")) return null;
    const cells = starts.map((start, at) => line.slice(at === 0 ? 0 : start, starts[at + 1]).trim());
    const fits = cells.every((cell, at) => cell === "" || patterns[at]?.test(cell));
    return fits && cells.filter(Boolean).length > 3 ? cells : null;
  }

  // Where lines have lost their indentation, the first cell still ends, or starts, with its dashes.
  return (line) =>
    cut(line, 0) ??
    cut(line, (/^\s*\S+/.exec(line)?.[0].length ?? 0) - first.end) ??
    cut(line, line.search(/\S/) - first.index);
}

/** nsys lines its columns up with spaces unless asked for CSV. */
export function nsysColumns(line: string, context: Context): Table | null {
  const header = new Header(line.length < 5000 ? (line.match(HEADING) ?? []) : []);
  if (header.find("Name", "Kernel Name", "Operation") !== header.width - 1) return null;
  const reader = NSYS_FORMS.map((form) => form(header, context, { delimiter: " ", quoted: false })).find(Boolean);
  if (!reader) return null;
  const patterns = header.headings.map(({ label }) => cellPattern(label));
  const wholeCells = patterns.map((pattern) => new RegExp(`^(?:${pattern})$`));
  const leading = patterns.slice(0, -1).map((pattern) => `(${pattern})`);
  // A row with no empty cell needs no ruler. Its name may have been wrapped to the next line.
  const fullRow = new RegExp(String.raw`^\s*${leading.join(String.raw`\s+`)}(?:\s+([^\s\d].*)|\s*)$`);
  let byRuler: ReturnType<typeof cutter> | undefined;

  function cellsOf(text: string): string[] | null {
    if (RULER.test(text)) byRuler ??= cutter(text, wholeCells);
    const cells = byRuler?.(text) ?? fullRow.exec(text.slice(0, 70_000))?.slice(1);
    return cells?.map((cell = "") => cell) ?? null;
  }

  const rowStart = new RegExp(header.has("NVTX Range") ? String.raw`\d\s+\d+\s+\d` : String.raw`^\s*${NUMBER}\s+\d`);
  return textRows(reader, { cellsOf, rowStart, csvCommand: NSYS_COMMAND }, context);
}
