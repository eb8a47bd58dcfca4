import { InputError } from "../../support/errors.js";
import { fold } from "../../support/text.js";
import type { Column } from "../catalog.js";
import { Header, readHeading } from "../csv/header.js";
import type { CsvForm } from "../form.js";
import { identityReader, NAME_LABELS } from "../launch-columns.js";

const IDENTITY_ROWS = new Set(
  [...NAME_LABELS, "Grid Size", "Block Size", "CC", "Process", "Device Name", "device__attribute_display_name"].map(
    fold,
  ),
);

/** The GUI's raw export: a row for each metric, and a column for each launch. */
export const transposed: CsvForm = (header, { collector, log }) => {
  const ids = header.headings.slice(1);
  if (header.find("ID") !== 0 || ids.length === 0 || !ids.every(({ label }) => /^\d+$/.test(label))) return null;
  const identityRows = new Map<string, string[]>();
  const metricRows = new Map<Column, { cells: string[]; line: number }>();

  function row(cells: string[]): void {
    const { label, unit } = readHeading(cells[0] ?? "");
    if (IDENTITY_ROWS.has(fold(label))) {
      identityRows.set(label, cells);
      return;
    }
    const column = collector.catalog.column(label, unit);
    if (column && !metricRows.has(column)) metricRows.set(column, { cells, line: collector.line });
  }

  function end(): void {
    const identity = identityReader(new Header([...identityRows.keys()]), log);
    if (identity.nameColumn < 0) {
      if (metricRows.size === 0) return;
      throw new InputError('this export has no "Function Name" row. Export the Raw page of the GUI again.');
    }
    for (let at = 1; at <= ids.length; at++) {
      const draft = collector.begin(identity.read([...identityRows.values()].map((cells) => cells[at] ?? "")));
      for (const [column, { cells, line }] of metricRows) {
        collector.line = line;
        collector.add(draft, column, cells[at] ?? "");
      }
      collector.end(draft);
    }
  }

  return { form: "gui-transposed", tool: "ncu", leastCells: header.width, firstCell: /^/, row, end };
};
