// The figures that an early page states in its tables, under the names that notes cite them by.
import type { Measurements } from "../../history/measurements.js";
import { time } from "../../pages/markdown/format.js";
import type { PrintedFigures } from "../../records/figures-file.js";
import type { StoredPage } from "../../records/page-record.js";
import { slugify } from "../../support/text.js";

type Row = Record<string, string | undefined>;
type Entry = [parts: (string | undefined)[], printed: string | undefined];

const TABLE = /^(\|.*)\n\|[-:| ]+\n((?:\|.*\n)+)/gm;
const COMPARED =
  /^### Kernel time: (?<variant>.+?)(?: at (?<workload>.+))?$|^(?:Summed t|T)ime per run(?: at (?<at>.+))?, from .* and \d+ of (?<of>.+?)\.(?: |$)/gm;
const PROFILED = /^- \*\*Where the time goes\*\*(?: at (.+?))?:/m;
const BEST = /^- \*\*Best setting\*\*(?: at (.+?))?: (`[^`]+`)/gm;
const CHANGE = /(?:^|; )(?:([^;]+?) )?([+−]?[\d.,]+%), (\w+)/g;

const plain = (text: string): string =>
  text.replace(/\*\*|\\|<\/?code>/g, "").replace(/&#(\d+);/g, (_, code) => String.fromCodePoint(code));
const cellsOf = (line: string): string[] => plain(line).slice(2, -2).split(" | ");
/** Without a remark such as "(noise)". A dash is a conclusion that was not drawn. */
const word = (cell: string | undefined): string | undefined => cell?.replace(/ \(.*|^–$/, "");
const number = (cell: string | undefined): string | undefined =>
  /^[\d.,]+(?:%| \S*s)?$/.test(cell ?? "") ? cell : undefined;
const idOf = (label = ""): string => (label.startsWith("Total") ? "total" : slugify(label, "_"));

function summaryRow(row: Row): Entry[] {
  const scope = [row.Variant, row.Workload];
  const changes = [row["Kernel time"], row["End to end"]].flatMap((cell = "") => [...cell.matchAll(CHANGE)]);
  return [
    [[...scope, "verdict"], row.Verdict],
    ...changes.flatMap(([, name = "total", change, verdict]): Entry[] => [
      [[...scope, name, "change"], change],
      [[...scope, name, "verdict"], verdict],
    ]),
  ];
}

function comparedRow(row: Row, scope: Entry[0]): Entry[] {
  const own = [...scope, idOf(row.Kernel)];
  return [
    [[...own, "verdict"], word(row.Verdict)],
    [[...own, "before"], number(row.Baseline)],
    [[...own, "after"], number(row.Candidate)],
    [[...own, "interval"], /^\d/.test(row.Interval ?? "") ? row.Interval : undefined],
  ];
}

function profiledRow(row: Row, workload: string | undefined): Entry[] {
  const own = [workload, idOf(row.Kernel)];
  return [
    [[...own, "class"], word(row.Class) || undefined],
    [[...own, "cause"], word(row.Cause)],
    [[...own, "share"], number(row.Share)],
    [[...own, "duration"], number(row.Duration)],
  ];
}

function tableEntries(page: string, profiled: string | undefined): Entry[] {
  const scopes = [...page.matchAll(COMPARED)];
  return [...page.matchAll(TABLE)].flatMap(({ 1: header = "", 2: body = "", index }) => {
    const titles = cellsOf(header);
    const has = (...wanted: string[]): boolean => wanted.every((title) => titles.includes(title));
    const { variant, workload, at, of } =
      scopes.findLast(
        (scope) => scope.index < index && (scope.groups?.variant || !page.includes("\n### Kernel time: ")),
      )?.groups ?? {};
    return body
      .trimEnd()
      .split("\n")
      .map((line): Row => Object.fromEntries(cellsOf(line).map((cell, column) => [titles[column], cell])))
      .flatMap((row): Entry[] => {
        if (has("Variant", "Verdict")) return summaryRow(row);
        if (has("Workload", "Best setting")) return [[[row.Workload, "sweep.best"], row["Best setting"]]];
        if (has("Kernel", "Ratio", "Verdict") && (variant ?? of))
          return comparedRow(
            row,
            [variant ?? of, workload ?? at].map((name) => name && plain(name)),
          );
        const isProfile = has("Kernel", "Launches", "Duration") && row.Kernel?.startsWith("`");
        return isProfile ? profiledRow(row, profiled) : [];
      });
  });
}

/** `measurements` are those that 0.2.0 stored for the history. */
export function earlyFigures({ text, verdict, time: total }: StoredPage, measurements?: Measurements): PrintedFigures {
  const profiled = total?.workload ?? (plain(PROFILED.exec(text)?.[1] ?? "") || undefined);
  const tables = tableEntries(text, profiled);
  const variants = new Set(tables.flatMap(([parts]) => (parts.at(-1) === "verdict" ? [parts[0]] : [])));
  const entries: Entry[] = [
    [[variants.size === 1 ? [...variants][0] : "", "verdict"], verdict ?? undefined],
    [[profiled, "total.time"], total && !verdict ? time(total.ns) : undefined],
    ...[...text.matchAll(BEST)].map(([, workload = "", best]): Entry => [[plain(workload), "sweep.best"], best]),
    // A comparison tells of classes and causes only in its prose.
    ...(measurements?.series ?? []).flatMap(({ variant, workload, kernels }) =>
      kernels.flatMap(({ label, class: kind, cause }): Entry[] => [
        [[variant, workload, idOf(label), "class"], kind],
        [[variant, workload, idOf(label), "cause"], cause?.id ?? ""],
      ]),
    ),
    ...tables,
  ];
  return new Map(
    entries.flatMap(([parts, printed]) => (printed === undefined ? [] : [[parts.filter(Boolean).join("."), printed]])),
  );
}
