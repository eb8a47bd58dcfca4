import { InputError } from "../support/errors.js";
import { allColumns } from "./csv/fast-path.js";
import { Header } from "./csv/header.js";
import { DELIMITERS, parseRow, unframed } from "./csv/parse.js";
import { CsvTable } from "./csv/table.js";
import type { Context, CsvForm, Table } from "./form.js";
import { LIMITS } from "./limits.js";
import { details } from "./ncu/details.js";
import { raw } from "./ncu/raw.js";
import { transposed } from "./ncu/transposed.js";
import { NSYS_FORMS, nsysColumns } from "./nsys/columns.js";
import { legacyProfiler } from "./nvprof/legacy-log.js";
import { nvprofSummary } from "./nvprof/summary.js";
import { nvprofText } from "./nvprof/text.js";

const CSV_FORMS: CsvForm[] = [details, transposed, ...NSYS_FORMS, raw, nvprofSummary, legacyProfiler];

// Spares every line of program output a trip through csv-parse.
const MAY_BE_HEADER = /(?:kernel|function|mangled)[ _-]*name|instances|calls|gputime|gri?d ?x|SSMem|^\W*id\W+\d/i;

/** The table that this line is the header of, if any. Headers are known by their cells alone. */
export function findTable(line: string, context: Context): Table | null {
  if (!MAY_BE_HEADER.test(line)) return null;
  const quoted = allColumns(line);
  for (const delimiter of DELIMITERS.filter((one) => line.includes(one))) {
    const cells = (delimiter === "," && quoted) || parseRow(unframed(line, delimiter), delimiter);
    if (!cells) continue;
    if (cells.length > LIMITS.columns) throw new InputError(`over the limit of ${LIMITS.columns} columns`);
    const [header, dialect] = [new Header(cells), { delimiter, quoted: cells === quoted }];
    for (const form of CSV_FORMS) {
      const reader = form(header, context, dialect);
      if (reader) return new CsvTable(reader, dialect, context);
    }
  }
  return nvprofText(line, context) ?? nsysColumns(line, context);
}
