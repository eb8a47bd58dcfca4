import { Header } from "../../input/csv/header.js";
import { DELIMITERS, parseRow } from "../../input/csv/parse.js";
import { NumberStyle } from "../../input/text/number-style.js";
import { type DecimalMark, isAmbiguous, printedNumber, readNumber } from "../../input/text/numbers.js";
import { distinctBy, present, rankBy } from "../../support/collections.js";
import { asInputError, InputError } from "../../support/errors.js";
import { suggest } from "../../support/suggest.js";
import { clip, fold } from "../../support/text.js";
import type { Entry } from "./entries.js";
import { type Column, columnsOf } from "./figure-columns.js";
import { requireRuns } from "./require-runs.js";
import { partsOf, statisticInLabel, type TypedPart } from "./statistics.js";

export type ResultRow = Omit<Entry, "figure">;

export interface ResultsTable {
  rows: ResultRow[];
  /** `isMeasure`: it is no score, so it may have units and statistics. */
  entriesOf(name: string, isMeasure: boolean): Entry[];
}

/** What run.yaml leads one to expect of a results file. */
interface Expected {
  decimal: DecimalMark | undefined;
  /** The header is the first line with one of these, or else with all the `variants`. */
  headings: string[];
  variants: string[];
  /** The names of all its figures and scores. */
  figures: string[];
  /** Then a bare heading such as `median` is of that figure. */
  isOfOneFigure: boolean;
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
      readings.filter(({ header }) => headings.some((heading) => columnsOf(header, heading).length > 0)),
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
      throw fail(
        `run ${run} ${scope && `of ${scope} `}is given twice. If the rows are of different inputs, name those in a column "workload"`,
      );
    runs.add(key);
    return [{ variant, workload, line, cells }];
  });
}

/** A statistic's name stands where the runs are numbered. Elsewhere, `max` may be a mode of the program. */
function withStatistics(rows: ReturnType<typeof readRows>, header: Header, ofOthers: number[]): typeof rows {
  const places = header.headings
    .map(({ label }, at) => ({ at, label, hasNumbers: rows.some(({ cells }) => /^\d+$/.test(cells[at] ?? "")) }))
    .filter(
      ({ at, label, hasNumbers }) => !ofOthers.includes(at) && (hasNumbers || /^(?:run|stat|$)/.test(fold(label))),
    );
  return rows.map((row) => ({
    ...row,
    statistic: present(places.map(({ at, hasNumbers }) => statisticInLabel(row.cells[at] ?? "", hasNumbers)))[0],
  }));
}

/** A table of one figure, with a column for each variant. */
function byVariant({ rows, entriesOf }: ResultsTable, variants: string[]): ResultsTable {
  let only: string | undefined;
  return {
    rows: variants.flatMap((variant) => rows.map((row) => ({ ...row, variant }))),
    entriesOf(name, isMeasure) {
      only ??= name;
      if (name !== only)
        throw new InputError(
          `a column for each variant holds one figure, which is ${only}. Give "${name}" its own file.`,
        );
      return variants.flatMap((variant) => entriesOf(variant, isMeasure).map((entry) => ({ ...entry, variant })));
    },
  };
}

function readTable(text: string, { decimal, headings, variants, figures, isOfOneFigure }: Expected): ResultsTable {
  const lines = text.split("\n");
  const long = findHeader(lines, headings);
  const wide = long || variants.length < 2 ? undefined : findHeader(lines, variants);
  const found = long ?? (wide && variants.every((variant) => columnsOf(wide.header, variant)[0]) ? wide : undefined);
  if (!found)
    throw new InputError(
      headings[1]
        ? `no header with a "${headings[1]}" column. For example: workload,run,${headings[1]}`
        : 'no header with a "variant" column. For example: variant,workload,run,fps,score',
    );
  const { header, delimiter } = found;
  const [labels, headerLine] = [header.headings.map(({ label }) => label), found.at + 1];
  const names = [header.find("variant"), header.find("workload")];
  const ofFigures = [...figures, ...(long ? [] : variants)].flatMap((name) =>
    columnsOf(header, name).map(({ at }) => at),
  );
  const rows = withStatistics(readRows(lines, found), header, [...names, ...ofFigures]);
  const isUsed = ({ variant }: ResultRow): boolean =>
    !variant || !variants[0] || variants.some((name) => fold(name) === fold(variant));
  requireRuns(header, rows.filter(isUsed), ofFigures, !long);
  const hasRepeats = distinctBy(rows, ({ variant, workload }) => fold(`${variant}|${workload}`)).length < rows.length;

  function entriesIn(name: string, column: Column, isMeasure: boolean): Entry[] {
    const style = new NumberStyle(decimal);
    const typed = rows.map(({ cells, ...row }) => {
      const cell = row.statistic === "other" ? "" : (cells[column.at] ?? "");
      const parts: TypedPart[] = isMeasure ? partsOf(cell) : [{ digits: cell, unit: "", statistic: undefined }];
      for (const [other, text] of cells.entries()) if (!names.includes(other)) style.observe(readNumber(text));
      for (const reading of parts.map(({ digits }) => readNumber(digits))) {
        style.observe(reading);
        // A file that separates cells with commas cannot use bare commas for decimals.
        if (isAmbiguous(reading) && delimiter === "," && !lines[row.line - 1]?.includes('"')) style.learn("point");
        if (isAmbiguous(reading)) style.doubt(cell, reading, row.line);
      }
      return { row, cell, parts: [...parts, ...column.given] };
    });
    style.requireSettled();
    return typed.flatMap(({ row, cell, parts }) =>
      parts.map(({ digits, unit, statistic }) => {
        const number = EMPTY.test(digits) ? null : printedNumber(digits, style.mark ?? "point");
        if (number === undefined)
          throw new InputError(
            `${name}: "${clip(cell, 40)}" is not a number. For a run that gave none, leave the cell empty.`,
            undefined,
            row.line,
          );
        const figure = number && { ...number, unit: unit || column.unit };
        return { ...row, figure, statistic: statistic ?? row.statistic ?? column.statistic };
      }),
    );
  }

  function entriesOf(name: string, isMeasure: boolean): Entry[] {
    const columns = columnsOf(header, name, {
      isOfRuns: hasRepeats || !isMeasure,
      ownsBare: isMeasure && isOfOneFigure && long !== undefined,
    });
    if (!columns[0])
      throw new InputError(`there is no column "${name}".${suggest(name, labels)}`, undefined, headerLine);
    return columns.flatMap((column) => entriesIn(name, column, isMeasure));
  }

  return long ? { rows, entriesOf } : byVariant({ rows, entriesOf }, variants);
}

/** A results CSV, which has a row for each run or for each summary of runs. */
export function readResults(path: string, text: string, expected: Expected): ResultsTable {
  const inFile = <T>(step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw asInputError(error, path);
    }
  };
  const { rows, entriesOf } = inFile(() => readTable(text, expected));
  return { rows, entriesOf: (...wanted) => inFile(() => entriesOf(...wanted)) };
}
