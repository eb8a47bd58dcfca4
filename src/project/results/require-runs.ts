// The rows of one variant and workload are taken as repeats. A column that nothing reads may say that they are not.
import type { Header } from "../../input/csv/header.js";
import { distinct, groupBy } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { clip, fold } from "../../support/text.js";
import type { Entry } from "./entries.js";

type Row = Omit<Entry, "figure"> & { cells: string[] };

/** Headings of what tells one repeat from another, or remarks on it. */
const OF_A_REPEAT =
  /^(?:run|trial|rep|iter|attempt|sample|round|seed|date|day|when|timestamp|host|machine|node|commit|note|comment|remark|stat)/;
const FAILURE = /^(?:fail(?:ed|ure)?|error|crash(?:ed)?|oom|timed? ?out)$/i;
const EXIT_CODE = /^(?:exit(?:code|status)?|ret(?:urn)?code|rc)$/;
const SUCCESS = /^(?:is)?(?:correct|valid|ok|pass(?:ed)?|success(?:ful)?)$/;
/** Headings that name a program's input, which must be the same on every side. */
const OF_AN_INPUT = /^(?:(?:problem|input)?size|input|dataset|resolution|shape)$/;
/** Sizes lie further apart than this, and a logged clock or temperature does not. */
const LEAST_SIZE_RATIO = 1.25;

function marksFailure(heading: string, cell: string): boolean {
  if (EXIT_CODE.test(fold(heading))) return /^-?[1-9]/.test(cell);
  return FAILURE.test(cell) || (SUCCESS.test(fold(heading)) && /^(?:false|no|0)$/i.test(cell));
}

const labelsIn = (rows: Row[], at: number): string[] => distinct(rows.map(({ cells }) => cells[at] ?? ""));

/** `1, 2, 3` or `try1, try2, try3`. */
function isNumbering(labels: string[]): boolean {
  const numbers = labels.map((label) => Number(/\d+$/.exec(label)?.[0]));
  const stems = distinct(labels.map((label) => label.replace(/\d+$/, "")));
  return stems.length === 1 && Math.max(...numbers) - Math.min(...numbers) < labels.length;
}

/** The labels that every variant's rows have in this column, if they look like the names or sizes of inputs. */
function casesIn(byVariant: Row[][], at: number, isCompared: boolean): string[] {
  const [labels = [], ...others] = byVariant.map((rows) => labelsIn(rows, at));
  const isShared = others.every((other) => other.toSorted().join() === labels.toSorted().join());
  // Measurements seldom recur on both sides. With one side, only words tell a label from a measurement.
  const isLabel = (label: string): boolean =>
    /^\p{L}|^\d+x\d/u.test(label) || (isCompared && /^\d+[kmg]?$/i.test(label));
  const numbers = labels.map(Number);
  const isReading = Math.max(...numbers) < LEAST_SIZE_RATIO * Math.min(...numbers);
  return labels.length > 1 && isShared && !isReading && labels.every(isLabel) && !isNumbering(labels) ? labels : [];
}

/** `isWide`: each variant has a column, so one row holds both sides. */
export function requireRuns(header: Header, all: Row[], ofFigures: number[], isWide: boolean): void {
  const named = [header.find("variant"), header.find("workload"), ...ofFigures];
  const unread = [...header.headings.keys()].filter((at) => !named.includes(at));
  const rows = all.filter(({ statistic, cells }) => !statistic && ofFigures.some((at) => /\d/.test(cells[at] ?? "")));
  const headingAt = (at: number): string => header.headings[at]?.label ?? "";
  for (const { cells, line } of rows) {
    const at = unread.find((column) => marksFailure(headingAt(column), cells[column] ?? ""));
    if (at !== undefined)
      throw new InputError(
        `this run is marked "${cells[at]}" under "${headingAt(at)}", so its figures cannot count. Leave them empty.`,
        undefined,
        line,
      );
  }
  for (const same of groupBy(rows, ({ workload }) => fold(workload)).values()) {
    const byVariant = [...groupBy(same, ({ variant }) => fold(variant)).values()];
    const refusal = (reason: string): InputError => new InputError(reason, undefined, same[0]?.line);
    for (const at of unread) {
      const heading = headingAt(at);
      const inputs = OF_AN_INPUT.test(fold(heading))
        ? distinct(byVariant.map((own) => labelsIn(own, at).sort().join(", ")))
        : [];
      if (inputs.filter(Boolean).length > 1)
        throw refusal(
          `the variants differ in "${heading}" (${clip(inputs.join(" against "), 100)}). Measure them on one input, or rename the column if it is the setting that you compare.`,
        );
      const isRepeat = header.has("run") || OF_A_REPEAT.test(fold(heading));
      const cases = isRepeat ? [] : casesIn(byVariant, at, isWide || byVariant.length > 1);
      if (cases.length > 0)
        throw refusal(
          `the column "${heading}" tells the rows apart (${clip(cases.join(", "), 100)}). If these are different inputs, call it "workload" and list them under workloads in run.yaml. If the rows are repeats, add a column "run" that numbers them.`,
        );
    }
  }
}
