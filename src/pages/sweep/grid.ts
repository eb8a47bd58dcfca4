import type { Point } from "../../compare/sweep/points.js";
import type { Sweep } from "../../compare/sweep/sweep.js";
import { restricted, type Setting, settingText } from "../../model/setting.js";
import { groupBy, rankBy } from "../../support/collections.js";
import { capped } from "../capped.js";

/** One parameter across, and every combination of the others down. */
export interface Grid {
  /** Null for a sweep of one parameter, which is a single column. */
  across: string | null;
  down: string[];
  columns: string[];
  rows: { values: { name: string; value: string }[]; cells: { title: string; point: Point | null }[] }[];
  /** Settings that there is no room for. */
  hidden: number;
}

const MOST_COLUMNS = 8;

/** The heading of the figure that ranks the settings. */
export const quantityOf = ({ source, kernel }: Sweep): string => (source === "figure" ? kernel : "Time");

/** Where there are too many rows or columns, it keeps those with the fastest settings. */
export function gridOf(sweep: Sweep, mostRows: number): Grid {
  const { axes, points } = sweep;
  const suitability = ({ length }: string[]): number => (length <= MOST_COLUMNS ? length : -length);
  const across = axes.length > 1 ? rankBy(axes.toReversed(), ({ values }) => suitability(values))[0] : undefined;
  const down = axes.filter((axis) => axis !== across);
  const names = down.map(({ name }) => name);
  const columnOf = ({ parameters }: Point): string => (across && parameters[across.name]) ?? "";
  const columns = capped(across?.values ?? [""], MOST_COLUMNS, [...groupBy(points, columnOf).keys()]).rows;
  const inAxisOrder = (a: Setting, b: Setting): number =>
    down.map(({ name, values }) => values.indexOf(a[name] ?? "") - values.indexOf(b[name] ?? "")).find(Boolean) ?? 0;
  const rows = [...groupBy(points, ({ parameters }) => settingText(restricted(parameters, names))).values()]
    .slice(0, mostRows)
    .sort(([a], [b]) => inAxisOrder(a.parameters, b.parameters))
    .map((row) => ({
      values: names.map((name) => ({ name, value: row[0].parameters[name] ?? "" })),
      cells: columns.map((column) => ({
        title: across ? settingText({ [across.name]: column }) : quantityOf(sweep),
        point: row.find((point) => columnOf(point) === column) ?? null,
      })),
    }));
  const shown = rows.flatMap(({ cells }) => cells).filter(({ point }) => point).length;
  return { across: across?.name ?? null, down: names, columns, rows, hidden: points.length - shown };
}
