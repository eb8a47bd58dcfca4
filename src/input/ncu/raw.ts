import { knownAs } from "../../gpu/metric-names.js";
import type { Column } from "../catalog.js";
import { allColumns, wantedColumns } from "../csv/fast-path.js";
import type { CsvForm, RowReader } from "../form.js";
import { identityReader, launchId } from "../launch-columns.js";
import { OpenLaunches } from "../open-launches.js";
import { tooManyCells } from "../refusal.js";

// A row is a whole launch here. Launches stay open only so that a row pasted twice counts once.
const PATIENCE = 500;

/** ncu's raw page, with a row of units, and the GUI's summary, with units in the header: a row per launch. */
export const raw: CsvForm = (header, { collector, log }, dialect) => {
  const [id, process] = [header.find("ID"), header.find("Process ID")];
  const named = header.find("Kernel Name", "Function Name", "Demangled Name", "Mangled Name") >= 0;
  const measured = header.headings.some(
    ({ label, unit }) => knownAs(label).length > 0 || (id >= 0 && (label.includes("__") || unit !== "")),
  );
  if (!named || !measured || header.find("Metric Name", "Metric Unit", "Metric Value") >= 0) return null;
  const identity = identityReader(header, log);
  const launches = new OpenLaunches(collector, PATIENCE);
  let columns: { at: number; column: Column }[] | undefined;
  let rows = 0;

  function chooseColumns(units: string[]): { at: number; column: Column }[] {
    const chosen = header.headings.flatMap(({ label, unit }, at) => {
      const column =
        identity.columns.includes(at) || at === id ? null : collector.catalog.column(label, units[at] || unit);
      return column ? [{ at, column }] : [];
    });
    const wanted = [...chosen.map(({ at }) => at), ...identity.columns, Math.max(id, 0)];
    reader.prefilter = wantedColumns(dialect, header.width, wanted, identity.nameColumn + 1);
    return chosen;
  }

  function row(cells: string[]): void {
    if (!cells[identity.nameColumn]?.trim() && !/\d/.test(cells[id] ?? "")) {
      // A row of units, among them `1/s`; or a spreadsheet's totals, which are passed over.
      if (!cells.some((cell) => /^\s*\d[\d.,]*(?:[\s%]|e[+-]?\d|$)/i.test(cell))) columns = chooseColumns(cells);
      return;
    }
    if (header.overflows(cells)) throw tooManyCells();
    columns ??= chooseColumns([]);
    const draft = launches.find(cells[process] ?? "", id < 0 ? rows++ : launchId(cells[id] ?? ""), () =>
      identity.read(cells),
    );
    for (const { at, column } of columns) collector.add(draft, column, cells[at] ?? "");
  }

  const reader: RowReader = {
    form: header.has("Kernel Name") ? "raw" : "gui-summary",
    tool: "ncu",
    leastCells: header.width,
    firstCell: id === 0 ? /^\d*$/ : /^/,
    // Until the units are known, every cell is wanted.
    prefilter: (line) => allColumns(line, header.width),
    row,
    end: () => launches.close(),
  };
  return reader;
};
