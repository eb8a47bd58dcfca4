import { Header } from "../../input/csv/header.js";
import { DELIMITERS, parseRow } from "../../input/csv/parse.js";
import { NumberStyle } from "../../input/text/number-style.js";
import { type DecimalMark, isAmbiguous, printedNumber, readNumber } from "../../input/text/numbers.js";
import { rankBy } from "../../support/collections.js";
import { asInputError, InputError } from "../../support/errors.js";
import type { PrintedNumber } from "../../support/printed-number.js";
import { suggest } from "../../support/suggest.js";
import { clip, fold } from "../../support/text.js";

/** One run in a results file. Its names are empty where the file leaves them out. */
export interface ResultRow {
  variant: string;
  workload: string;
  line: number;
}

export interface ResultsTable {
  rows: ResultRow[];
  /** One entry for each row; null where the cell is empty. */
  column(name: string): (PrintedNumber | null)[];
}

const EMPTY = /^(?:|-|n\/?a)$/i;

function findHeader(lines: string[], headings: string[]): { header: Header; delimiter: string; at: number } {
  for (const [at, line] of lines.entries()) {
    const mayBe = headings.some((heading) => fold(line).includes(fold(heading)));
    const readings = (mayBe ? DELIMITERS : []).map((delimiter) => ({
      header: new Header(parseRow(line, delimiter) ?? []),
      delimiter,
      at,
    }));
    const [found] = rankBy(
      readings.filter(({ header }) =>
        header.headings.some(({ label }) => headings.some((heading) => fold(heading) === fold(label))),
      ),
      ({ header }) => header.width,
    );
    // A figure's column may stand alone, and a title may be the figure's name.
    const isTitle =
      found?.header.width === 1 &&
      lines
        .slice(at + 1)
        .some((later) => fold(later).includes(fold(found.header.headings[0]?.label ?? "")) && later !== line);
    if (found && !isTitle && !(found.header.width === 1 && found.header.has("variant"))) return found;
  }
  throw new InputError(
    headings[1]
      ? `no header with a "${headings[1]}" column. For example: workload,run,${headings[1]}`
      : 'no header with a "variant" column. For example: variant,workload,run,fps,score',
  );
}

function readRows(
  lines: string[],
  { header, delimiter, at }: ReturnType<typeof findHeader>,
): (ResultRow & { cells: string[] })[] {
  const places = [header.find("variant"), header.find("workload"), header.find("run")];
  const runs = new Set<string>();
  return lines.slice(at + 1).flatMap((row, index) => {
    const line = at + index + 2;
    const fail = (reason: string): InputError => new InputError(reason, undefined, line);
    const cells = (row.trim() === "" || row.startsWith("#") ? [] : parseRow(row, delimiter))?.map((cell) =>
      cell.trim(),
    );
    if (!cells) throw fail("this row's quotes do not pair up");
    const [variant = "", workload = "", run] = places.map((place) => cells[place]);
    if (cells.every((cell) => cell === "") || fold(variant) === "variant" || row === lines[at]) return [];
    if (cells.slice(header.width).some((cell) => cell !== ""))
      throw fail("this row has more cells than the header; a number with a comma needs quotes");
    const scope = `${variant} ${workload}`.trim();
    const key = fold(`${variant}|${workload}|${run}`);
    if ((variant || !header.has("variant")) && run && runs.has(key))
      throw fail(`run ${run} ${scope ? `of ${scope} is given twice` : "is given twice. Give each row its workload"}`);
    runs.add(key);
    return [{ variant, workload, line, cells }];
  });
}

function readTable(text: string, decimal: DecimalMark | undefined, headings: string[]): ResultsTable {
  const lines = text.split("\n");
  const found = findHeader(lines, headings);
  const labels = found.header.headings.map(({ label }) => label);
  const rows = readRows(lines, found);
  const names = [found.header.find("variant"), found.header.find("workload")];

  function column(name: string): (PrintedNumber | null)[] {
    const at = labels.findIndex((label) => fold(label) === fold(name));
    if (at < 0) throw new InputError(`there is no column "${name}".${suggest(name, labels)}`, undefined, found.at + 1);
    const style = new NumberStyle(decimal);
    for (const { cells, line } of rows) {
      for (const [other, cell] of cells.entries()) if (!names.includes(other)) style.observe(readNumber(cell));
      const reading = readNumber(cells[at] ?? "");
      // A file that separates cells with commas cannot use bare commas for decimals.
      if (isAmbiguous(reading) && found.delimiter === "," && !lines[line - 1]?.includes('"')) style.learn("point");
      if (isAmbiguous(reading)) style.doubt(cells[at] ?? "", reading, line);
    }
    style.requireSettled();
    return rows.map(({ cells, line }) => {
      const cell = cells[at] ?? "";
      const number = EMPTY.test(cell) ? null : printedNumber(cell, style.mark ?? "point");
      if (number === undefined) throw new InputError(`${name}: "${clip(cell, 40)}" is not a number`, undefined, line);
      return number;
    });
  }

  return { rows, column };
}

/** A results CSV, which has a row for each run. Its header is the first line with one of `headings`. */
export function readResults(
  path: string,
  text: string,
  decimal: DecimalMark | undefined,
  headings: string[],
): ResultsTable {
  const inFile = <T>(step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw asInputError(error, path);
    }
  };
  const { rows, column } = inFile(() => readTable(text, decimal, headings));
  return { rows, column: (name) => inFile(() => column(name)) };
}
