import { Header } from "../../input/csv/header.js";
import { DELIMITERS, parseRow } from "../../input/csv/parse.js";
import { NumberStyle } from "../../input/text/number-style.js";
import { type DecimalMark, isAmbiguous, printedNumber, readNumber } from "../../input/text/numbers.js";
import { present, rankBy } from "../../support/collections.js";
import { asInputError, InputError } from "../../support/errors.js";
import { suggest } from "../../support/suggest.js";
import { clip, fold } from "../../support/text.js";
import { splitUnit, type TypedFigure } from "./figure-units.js";
import { type Statistic, statisticNamed } from "./statistics.js";

/** One run in a results file. Its names are empty where the file leaves them out. */
export interface ResultRow {
  variant: string;
  workload: string;
  line: number;
  /** Set where the row sums up runs. */
  statistic?: Statistic | undefined;
}

export interface ResultsTable {
  rows: ResultRow[];
  /** One entry for each row; null where the cell is empty. */
  column(name: string, hasUnits: boolean): (TypedFigure | null)[];
}

const EMPTY = /^(?:|-|n\/?a)$/i;

type FoundHeader = { header: Header; delimiter: string; at: number };

function findHeader(lines: string[], headings: string[]): FoundHeader | undefined {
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
  return undefined;
}

function readRows(lines: string[], { header, delimiter, at }: FoundHeader): (ResultRow & { cells: string[] })[] {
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

/** A statistic's name stands where the runs are numbered. Elsewhere, `max` may be a mode of the program. */
function withStatistics(rows: ReturnType<typeof readRows>, header: Header): typeof rows {
  const isNumbering = (at: number): boolean =>
    rows.some(({ cells }) => /^\d+$/.test(cells[at] ?? "")) ||
    /^(?:run|stat)/.test(fold(header.headings[at]?.label ?? ""));
  const names = [header.find("variant"), header.find("workload")];
  const places = [...header.headings.keys()].filter((at) => !names.includes(at) && isNumbering(at));
  return rows.map((row) => ({
    ...row,
    statistic: present(places.map((at) => statisticNamed(row.cells[at] ?? "")))[0],
  }));
}

/** A table of one figure, with a column for each variant. */
function byVariant({ rows, column }: ResultsTable, variants: string[]): ResultsTable {
  let only: string | undefined;
  return {
    rows: variants.flatMap((variant) => rows.map((row) => ({ ...row, variant }))),
    column(name, hasUnits) {
      only ??= name;
      if (name !== only)
        throw new InputError(
          `a column for each variant holds one figure, which is ${only}. Give "${name}" its own file.`,
        );
      return variants.flatMap((variant) => column(variant, hasUnits));
    },
  };
}

function readTable(
  text: string,
  decimal: DecimalMark | undefined,
  headings: string[],
  variants: string[],
): ResultsTable {
  const lines = text.split("\n");
  const long = findHeader(lines, headings);
  const wide = long || variants.length < 2 ? undefined : findHeader(lines, variants);
  const found = long ?? (wide?.header.has(...variants) ? wide : undefined);
  if (!found)
    throw new InputError(
      headings[1]
        ? `no header with a "${headings[1]}" column. For example: workload,run,${headings[1]}`
        : 'no header with a "variant" column. For example: variant,workload,run,fps,score',
    );
  const { header, delimiter } = found;
  const [labels, headerLine] = [header.headings.map(({ label }) => label), found.at + 1];
  const rows = withStatistics(readRows(lines, found), header);
  const names = [header.find("variant"), header.find("workload")];

  function column(name: string, hasUnits: boolean): (TypedFigure | null)[] {
    const at = labels.findIndex((label) => fold(label) === fold(name));
    if (at < 0) throw new InputError(`there is no column "${name}".${suggest(name, labels)}`, undefined, headerLine);
    const columnUnit = header.headings[at]?.unit ?? "";
    const style = new NumberStyle(decimal);
    const typed = rows.map(({ cells }) => (hasUnits ? splitUnit(cells[at] ?? "") : [cells[at] ?? "", ""]));
    for (const [row, { cells, line }] of rows.entries()) {
      for (const [other, cell] of cells.entries()) if (!names.includes(other)) style.observe(readNumber(cell));
      const reading = readNumber(typed[row]?.[0] ?? "");
      style.observe(reading);
      // A file that separates cells with commas cannot use bare commas for decimals.
      if (isAmbiguous(reading) && delimiter === "," && !lines[line - 1]?.includes('"')) style.learn("point");
      if (isAmbiguous(reading)) style.doubt(cells[at] ?? "", reading, line);
    }
    style.requireSettled();
    return rows.map(({ line }, row) => {
      const [cell = "", unit] = typed[row] ?? [];
      const number = EMPTY.test(cell) ? null : printedNumber(cell, style.mark ?? "point");
      if (number === undefined)
        throw new InputError(
          `${name}: "${clip(cell, 40)}" is not a number. For a run that gave none, leave the cell empty.`,
          undefined,
          line,
        );
      return number && { ...number, unit: unit || columnUnit };
    });
  }

  return long ? { rows, column } : byVariant({ rows, column }, variants);
}

/** A results CSV, which has a row for each run. Its header is the first line with one of `headings`, or else with all the `variants`. */
export function readResults(
  path: string,
  text: string,
  decimal: DecimalMark | undefined,
  headings: string[],
  variants: string[],
): ResultsTable {
  const inFile = <T>(step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw asInputError(error, path);
    }
  };
  const { rows, column } = inFile(() => readTable(text, decimal, headings, variants));
  return { rows, column: (...wanted) => inFile(() => column(...wanted)) };
}
