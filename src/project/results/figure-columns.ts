// Which columns of a results file hold one figure: `fps`, or such as `fps (median, 3 runs)`, `fps_min` and `runs`.
import { type Header, readHeading } from "../../input/csv/header.js";
import { fold } from "../../support/text.js";
import { type Statistic, statisticNamed, summaryWordsIn, type TypedPart } from "./statistics.js";

export interface Column {
  at: number;
  unit: string;
  /** Undefined for a column of runs. */
  statistic: Statistic | undefined;
  /** The count that its heading gives. */
  given: TypedPart[];
}

const NUMBERED_RUN = /^(?:run|trial|try|rep)#?\d+$/;

/** `figure` is folded, and empty for a bare statistic. */
function statisticColumns({ headings }: Header): (Column & { figure: string })[] {
  return headings.flatMap((heading, at) => {
    const { rest, centre, given } = summaryWordsIn(heading.label.replaceAll("_", " "));
    const { label, unit } = readHeading(rest);
    const words = label.split(/[\s()]+/);
    const word = centre ? undefined : words.findLast(statisticNamed);
    const statistic = centre ?? statisticNamed(word ?? "");
    const figure = fold(words.filter((other) => other !== word).join(""));
    return statistic && statistic !== "other" ? [{ at, unit: heading.unit || unit, statistic, given, figure }] : [];
  });
}

/** `isOfRuns`: a column with the plain name lists runs, whatever stands beside it. `ownsBare`: `median` or `min` is its. */
export function columnsOf(header: Header, name: string, { isOfRuns = true, ownsBare = false } = {}): Column[] {
  const at = header.headings.findIndex(({ label }) => fold(label) === fold(name));
  const unit = header.headings[at]?.unit ?? "";
  const own = statisticColumns(header).filter(
    ({ figure, statistic }) => figure === fold(name) || (figure === "" && (ownsBare || statistic === "count")),
  );
  const centre = own.find(({ statistic }) => statistic === "median" || statistic === "mean");
  // `n` and `count` may be a problem's size, so only `runs` overrules them or makes a plain column a summary.
  const runs = header.find("runs");
  const isOverruled = (column: Column): boolean => runs >= 0 && column.statistic === "count" && column.at !== runs;
  const columns = own
    .filter((column) => !isOverruled(column))
    .map((column) => ({ ...column, unit: column.unit || unit || (centre?.unit ?? "") }));
  const numbered = [...header.headings.entries()].filter(([, { label }]) => NUMBERED_RUN.test(fold(label)));
  if (at < 0 && ownsBare && numbered[0])
    return numbered.map(([place, heading]) => ({
      at: place,
      unit: heading.unit || (centre?.unit ?? ""),
      statistic: undefined,
      given: [],
    }));
  if (at < 0) return centre ? columns : [];
  const isSummary = !isOfRuns && runs >= 0;
  return [{ at, unit, statistic: isSummary ? "summary" : undefined, given: [] }, ...(isSummary ? columns : [])];
}
