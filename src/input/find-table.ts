import { InputError } from "../support/errors.js";
import { allColumns } from "./csv/fast-path.js";
import { Header } from "./csv/header.js";
import { DELIMITERS, parseRow } from "./csv/parse.js";
import { CsvTable } from "./csv/table.js";
import type { Context, CsvForm, Table } from "./form.js";
import { gpuTrace } from "./gpu-trace.js";
import { LIMITS } from "./limits.js";
import { details } from "./ncu/details.js";
import { raw } from "./ncu/raw.js";
import { transposed } from "./ncu/transposed.js";
import { nsysSummary } from "./nsys/summary.js";
import { legacyProfiler } from "./nvprof/legacy-log.js";
import { nvprofSummary } from "./nvprof/summary.js";
import { nvprofText } from "./nvprof/text.js";

const CSV_FORMS: CsvForm[] = [details, transposed, raw, nsysSummary, nvprofSummary, gpuTrace, legacyProfiler];

// Spares every line of program output a trip through csv-parse.
const MAY_BE_HEADER = /(?:kernel|function|mangled)[ _-]*name|instances|calls|gputime|gri?d ?x|^\W*id\W+\d/i;

/** nsys lines its columns up with spaces unless asked for CSV. */
const tabbed = (line: string): string => line.trim().replace(/ {2,}/g, "\t");

/** The table that this line is the header of, if any. Headers are known by their cells alone. */
export function findTable(line: string, context: Context): Table | null {
  if (!MAY_BE_HEADER.test(line)) return null;
  const quoted = allColumns(line);
  for (const delimiter of DELIMITERS) {
    const cells = line.includes(delimiter) ? (delimiter === "," && quoted) || parseRow(line, delimiter) : null;
    if (!cells) continue;
    if (cells.length > LIMITS.columns) throw new InputError(`over the limit of ${LIMITS.columns} columns`);
    const header = new Header(cells);
    for (const form of CSV_FORMS) {
      const reader = form(header, context);
      if (reader) return new CsvTable(reader, delimiter, context, cells === quoted);
    }
  }
  const aligned = nsysSummary(new Header(tabbed(line).split("\t")), context);
  if (!aligned) return nvprofText(line, context);
  const rewrite = (text: string): string => (/^[\s-]*$/.test(text) ? "" : tabbed(text));
  return new CsvTable({ ...aligned, rewrite }, "\t", context, false);
}
