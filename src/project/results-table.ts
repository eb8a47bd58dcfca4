import { DELIMITERS, parseRow } from "../read/csv.js";
import { Header } from "../read/header.js";
import { NumberStyle } from "../read/number-style.js";
import { type DecimalMark, isAmbiguous, NOT_FINITE, readNumber } from "../read/numbers.js";
import { asInputError, InputError } from "../support/errors.js";
import { suggest } from "../support/suggest.js";
import { clip, fold } from "../support/text.js";

export interface ResultRow {
  variant: string;
  /** Empty when the file has no workload column. */
  workload: string;
  value: number;
  line: number;
}

function findHeader(lines: string[]): { header: Header; delimiter: string; at: number } {
  for (const [at, line] of lines.entries()) {
    for (const delimiter of /variant/i.test(line) ? DELIMITERS : []) {
      const header = new Header(parseRow(line, delimiter) ?? []);
      if (header.has("variant") && header.width > 1) return { header, delimiter, at };
    }
  }
  throw new InputError('no header with a "variant" column. For example: variant,workload,run,fps,score');
}

function readColumn(text: string, name: string, decimal: DecimalMark | undefined): ResultRow[] {
  const lines = text.split("\n");
  const { header, delimiter, at } = findHeader(lines);
  const labels = header.headings.map(({ label }) => label);
  const column = labels.findIndex((label) => fold(label) === fold(name));
  if (column < 0) throw new InputError(`there is no column "${name}".${suggest(name, labels)}`, undefined, at + 1);
  const [variantAt, workloadAt, runAt] = [header.find("variant"), header.find("workload"), header.find("run")];
  const style = new NumberStyle(decimal);
  const runs = new Set<string>();
  const rows = lines.slice(at + 1).flatMap((row, index) => {
    const line = at + index + 2;
    const fail = (reason: string): InputError => new InputError(reason, undefined, line);
    const cells = row.trim() === "" || row.startsWith("#") ? [] : parseRow(row, delimiter);
    if (!cells) throw fail("this row's quotes do not pair up");
    const [variant = "", workload = "", run] = [variantAt, workloadAt, runAt].map((place) => cells[place]?.trim());
    if (variant === "" || fold(variant) === "variant" || cells.length === 1) return [];
    if (cells.length <= column) throw fail(`this row is cut off before "${name}"`);
    if (cells.slice(header.width).some((cell) => cell.trim() !== ""))
      throw fail("this row has more cells than the header; a number with a comma needs quotes");
    const key = fold(`${variant}|${workload}|${run}`);
    if (run && runs.has(key)) throw fail(`run ${run} of ${variant} ${workload} is given twice`);
    runs.add(key);
    for (const [other, cell] of cells.entries())
      if (other !== workloadAt && other !== variantAt) style.observe(readNumber(cell));
    const cell = cells[column]?.trim() ?? "";
    // What a broken kernel prints, which must fail a score and not stop the digest.
    const reading = NOT_FINITE.test(cell) ? { point: Number.NaN, comma: undefined } : readNumber(cell);
    if (/^(?:|-|n\/?a)$/i.test(cell)) return [];
    if ((reading.point ?? reading.comma) === undefined) throw fail(`${name}: "${clip(cell, 40)}" is not a number`);
    // A file that separates cells with commas cannot use bare commas for decimals.
    if (isAmbiguous(reading) && delimiter === "," && !row.includes('"')) style.learn("point");
    if (isAmbiguous(reading)) style.doubt(cell, reading, line);
    return [{ variant, workload, reading, line }];
  });
  style.requireSettled();
  return rows.map(({ reading, ...row }) => ({
    ...row,
    value: reading[style.mark ?? "point"] ?? reading.point ?? reading.comma ?? 0,
  }));
}

/** One column of a results CSV, which has a row for each run. */
export function readResults(path: string, text: string, name: string, decimal: DecimalMark | undefined): ResultRow[] {
  try {
    return readColumn(text, name, decimal);
  } catch (error) {
    throw asInputError(error, path);
  }
}
