// Nearly all of a capture's bytes repeat, or are columns nobody asked for. These filters pass over them in
// lines that are plainly ncu's own: every cell quoted, commas between. For any other line they return null,
// and csv-parse reads it. The array they return is reused for the next line.
import { detached, memoised } from "../../support/text.js";
import { parseRow } from "./parse.js";

export type Prefilter = (line: string) => string[] | null;

const PLAIN = '"[^"]*"';
const CELL = '"([^"]*(?:""[^"]*)*)"';
const MOST_LABELS = 20_000;

const unquoted = memoised((inner) => parseRow(`"${inner}"`, ",")?.[0] ?? inner);

/** A cell with doubled quotes goes to csv-parse, once. */
function read(inner: string): string {
  return inner.includes('"') ? unquoted(inner) : inner;
}

/** For a header or a row of units, which can be thousands of cells wide. */
export function allColumns(line: string, width?: number): string[] | null {
  if (line.length < 2 || !line.startsWith('"') || !line.endsWith('"')) return null;
  const cells = line.slice(1, -1).split('","');
  return cells.length === (width ?? cells.length) && !cells.some((cell) => cell.includes('"')) ? cells : null;
}

/** For a row per launch: fills in the wanted columns only. Those before `textEnd` may hold quotes. */
export function wantedColumns(width: number, wanted: number[], textEnd: number): Prefilter {
  const columns = [...new Set([...wanted, ...Array(textEnd).keys(), width - 1])].sort((a, b) => a - b);
  const parts = columns.map((column, at) => {
    const skipped = column - (columns[at - 1] ?? -1) - 1;
    return (skipped > 0 ? `(?:${PLAIN},){${skipped}}` : "") + (column < textEnd ? CELL : '"([^"]*)"');
  });
  // With very many groups the expression would be too large to compile.
  if (columns.length > 400) return () => null;
  const pattern = new RegExp(`^${parts.join(",")}$`);
  const cells = Array<string>(width).fill("");
  return (line) => {
    const match = pattern.exec(line);
    if (!match) return null;
    for (let at = 0; at < columns.length; at++) {
      const inner = match[at + 1] as string;
      cells[columns[at] as number] = at < textEnd ? read(inner) : inner;
    }
    return cells;
  };
}

interface Label {
  text: string;
  cells: string[];
  /** Launches list their metrics in one order, so this usually comes next. */
  next: Label | null;
}

/** For a row per metric: `launchWidth` cells that repeat, then label cells up to the value. */
export function repeatedColumns(width: number, launchWidth: number, valueColumn: number): Prefilter {
  const launchPattern = new RegExp(`^${`${CELL},`.repeat(launchWidth)}`);
  const labelPattern = new RegExp(`${'"([^"]*)",'.repeat(valueColumn - launchWidth)}`, "y");
  const tailPattern = new RegExp(`${CELL}${`(?:,${CELL})?`.repeat(width - valueColumn - 1)},?$`, "y");
  const labels = new Map<string, Label>();
  const cells = Array<string>(width).fill("");
  let launch = "\n";
  let previous: Label = { text: "", cells: [], next: null };
  let tailUsed = false;

  function startLaunch(line: string): boolean {
    const match = launchPattern.exec(line);
    if (!match) return false;
    launch = match[0];
    for (let at = 0; at < launchWidth; at++) cells[at] = read(match[at + 1] as string);
    return true;
  }

  function findLabel(line: string): Label | null {
    labelPattern.lastIndex = launch.length;
    const match = labelPattern.exec(line);
    if (!match) return null;
    let label = labels.get(match[0]);
    if (!label) {
      const [text = "", ...labelCells] = match.map(detached);
      label = { text, cells: labelCells, next: null };
      if (labels.size >= MOST_LABELS) return null;
      labels.set(text, label);
    }
    previous.next = label;
    return label;
  }

  return (line) => {
    if (line.slice(0, launch.length) !== launch && !startLaunch(line)) return null;
    const expected = previous.next;
    const asExpected = expected && line.slice(launch.length, launch.length + expected.text.length) === expected.text;
    const label = asExpected ? expected : findLabel(line);
    if (!label) return null;
    previous = label;
    for (let at = 0; at < label.cells.length; at++) cells[launchWidth + at] = label.cells[at] as string;

    const start = launch.length + label.text.length;
    const end = line.charCodeAt(line.length - 1) === 44 ? line.length - 2 : line.length - 1;
    if (line.charCodeAt(start) === 34 && line.indexOf('"', start + 1) === end) {
      if (tailUsed) cells.fill("", valueColumn);
      tailUsed = false;
      cells[valueColumn] = line.slice(start + 1, end);
      return cells;
    }
    tailPattern.lastIndex = start;
    const tail = tailPattern.exec(line);
    if (!tail) return null;
    tailUsed = true;
    for (let at = valueColumn; at < width; at++) cells[at] = read(tail[at - valueColumn + 1] ?? "");
    return cells;
  };
}
