// Nearly all of a capture's bytes repeat, or are columns nobody asked for. These filters pass over them in lines
// whose cells are plain: wholly in quotes, or without any. For any other line they return null, and csv-parse
// reads it. The array they return is reused for the next line.
import { detached, escapeRegExp, interned, standsAt } from "../../support/text.js";
import type { Dialect } from "./parse.js";

export type Prefilter = (line: string) => string[] | null;

const [SPACE, QUOTE, DELETE] = [32, 34, 127];
const IN_QUOTES = '[^"]*(?:""[^"]*)*';
const MOST_STRETCHES = 5000;
// An expression with very many groups is too large to compile.
const MOST_GROUPS = 300;
const CELLS_A_TURN = 8;

/** Matches a cell with its quotes, if it has any. */
function anyCell(delimiter: string): string {
  return `(?:"${IN_QUOTES}"|[^"\\s${delimiter}][^"${delimiter}]*|)`;
}

/** Each turn of a counted loop costs V8 more than a short cell does, so a turn takes several. */
function repeated(pattern: string, count: number): string {
  const turns = Math.floor(count / CELLS_A_TURN);
  return (turns > 0 ? `(?:${pattern.repeat(CELLS_A_TURN)}){${turns}}` : "") + pattern.repeat(count % CELLS_A_TURN);
}

function read(cell: string): string {
  if (cell.charCodeAt(0) !== QUOTE) return cell;
  const inner = cell.slice(1, -1);
  return inner.includes('"') ? inner.replaceAll('""', '"') : inner;
}

/** For a header or a row of units in ncu's own style, which can be thousands of cells wide. */
export function allColumns(line: string, width?: number): string[] | null {
  if (line.length < 2 || !line.startsWith('"') || !line.endsWith('"')) return null;
  const cells = line.slice(1, -1).split('","');
  return cells.length === (width ?? cells.length) && !cells.some((cell) => cell.includes('"')) ? cells : null;
}

/** For a row per launch: fills in the wanted columns only. Those before `textEnd` may hold quotes. */
export function wantedColumns(
  { delimiter, quoted }: Dialect,
  width: number,
  wanted: number[],
  textEnd: number,
): Prefilter {
  const [any, next] = [anyCell(delimiter), escapeRegExp(delimiter)];
  const columns = [...new Set([...wanted, ...Array(textEnd).keys(), width - 1])].sort((a, b) => a - b);
  // Where every cell is in quotes, the expression can leave them out of its groups.
  const firstBare = quoted ? textEnd : width;
  const parts = columns.map((column, at) => {
    const skipped = column - (columns[at - 1] ?? -1) - 1;
    const skip = repeated(`${quoted ? '"[^"]*"' : any}${next}`, skipped);
    return skip + (column < firstBare ? `(${any})` : '"([^"]*)"') + (column < width - 1 ? next : `${next}*$`);
  });
  const patterns = Array.from(
    { length: Math.ceil(parts.length / MOST_GROUPS) },
    (_, at) => new RegExp(parts.slice(at * MOST_GROUPS, (at + 1) * MOST_GROUPS).join(""), "y"),
  );
  const cells = Array<string>(width).fill("");
  return (line) => {
    let [position, at] = [0, 0];
    for (const pattern of patterns) {
      pattern.lastIndex = position;
      const match = pattern.exec(line);
      if (!match) return null;
      position = pattern.lastIndex;
      for (let group = 1; group < match.length; group++) {
        const column = columns[at++] as number;
        cells[column] = column < firstBare ? read(match[group] as string) : (match[group] as string);
      }
    }
    return cells;
  };
}

/** Neighbouring cells that many rows share. */
interface Stretch {
  text: string;
  cells: string[];
  /** Programs loop, and launches list their metrics in one order, so this usually comes next. */
  next: Stretch | null;
}

/** Finds `count` cells in a line. Those that it has seen before are not cut or copied again. */
class Stretches {
  private readonly known = new Map<string, Stretch>();
  private readonly pattern: RegExp;
  private previous: Stretch = { text: "", cells: [], next: null };

  constructor(delimiter: string, count: number) {
    this.pattern = new RegExp(`(${anyCell(delimiter)})${escapeRegExp(delimiter)}`.repeat(count), "y");
  }

  at(line: string, start: number): Stretch | null {
    const expected = this.previous.next;
    const stretch = expected !== null && standsAt(line, expected.text, start) ? expected : this.find(line, start);
    if (stretch) this.previous = stretch;
    return stretch;
  }

  private find(line: string, start: number): Stretch | null {
    this.pattern.lastIndex = start;
    const match = this.pattern.exec(line);
    if (!match) return null;
    let stretch = this.known.get(match[0]);
    if (!stretch) {
      const cells = match.slice(1).map(read);
      if (this.known.size >= MOST_STRETCHES) return { text: match[0], cells, next: null };
      stretch = { text: detached(match[0]), cells: cells.map(interned), next: null };
      this.known.set(stretch.text, stretch);
    }
    this.previous.next = stretch;
    return stretch;
  }
}

/** For a row per metric: `launchWidth` cells that repeat, starting with an ID, then label cells up to the value. */
export function repeatedColumns(delimiter: string, width: number, launchWidth: number, valueColumn: number): Prefilter {
  const delimiterCode = delimiter.charCodeAt(0);
  const kernels = new Stretches(delimiter, launchWidth - 1);
  const labels = new Stretches(delimiter, valueColumn - launchWidth);
  const cells = Array<string>(width).fill("");
  let launch = "\n";
  let filled = width;

  function fill(first: number, { cells: own }: Stretch): void {
    for (let at = 0; at < own.length; at++) cells[first + at] = own[at] as string;
  }

  function startLaunch(line: string): boolean {
    launch = "\n";
    const start = readCell(line, 0, 0) + 1;
    const kernel = start > 0 && start < line.length ? kernels.at(line, start) : null;
    if (!kernel) return false;
    launch = line.slice(0, start + kernel.text.length);
    fill(1, kernel);
    return true;
  }

  /** Fills a column from the cell at `start`, and returns where the cell ends, or -1 if it is not plain. */
  function readCell(line: string, start: number, column: number): number {
    const first = line.charCodeAt(start);
    if (first !== QUOTE) {
      const found = line.indexOf(delimiter, start);
      const text = line.slice(start, found < 0 ? line.length : found);
      cells[column] = text;
      return text === "" || (first > SPACE && first < DELETE && !text.includes('"')) ? start + text.length : -1;
    }
    const firstQuote = line.indexOf('"', start + 1);
    let end = firstQuote;
    while (end > 0 && end + 1 < line.length && line.charCodeAt(end + 1) === QUOTE) end = line.indexOf('"', end + 2);
    if (end < 0) return -1;
    cells[column] = end === firstQuote ? line.slice(start + 1, end) : read(line.slice(start, end + 1));
    return end + 1 === line.length || line.charCodeAt(end + 1) === delimiterCode ? end + 1 : -1;
  }

  return (line) => {
    if (!standsAt(line, launch, 0) && !startLaunch(line)) return null;
    const label = labels.at(line, launch.length);
    if (!label) return null;
    fill(launchWidth, label);

    let start = launch.length + label.text.length;
    let column = valueColumn;
    for (; start < line.length; column++) {
      // A spreadsheet pads its rows to the widest, which may be a title.
      if (column === width) return line.slice(start).replaceAll(delimiter, "") === "" ? cells : null;
      filled = Math.max(filled, column + 1);
      start = readCell(line, start, column) + 1;
      if (start === 0) return null;
    }
    while (filled > column) cells[--filled] = "";
    return cells;
  };
}
