// A labelled set is a folder of captures with a `changes.tsv`: for each kernel, the change that made its twin faster.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { analyseFiles } from "../../src/study/from-files.js";
import { type KernelJson, reportJson } from "../../src/study/json.js";
import { rankBy, remember } from "../../src/support/collections.js";

export interface Label {
  captures: string[];
  /** A pattern for the function's name. */
  name: string;
  /** Any of these is right. None means that the kernel has nothing to gain. */
  causes: string[];
  lines: string[];
  gain: number | null;
  /** Of one launch. */
  operations: number | null;
}

/** What the rules said of a kernel: its first cause, if any. */
export interface Answer {
  cause: string;
  gain: number | null;
  /** Whether the cause's first line is a labelled one; null where no line is labelled, or no source page has the kernel. */
  isLineRight: boolean | null;
}

export interface Row extends Label {
  answer: Answer;
}

export const FIXTURES = join(import.meta.dirname, "../../test/diagnose/fixtures");
export const LABELS = "changes.tsv";
export const FIRST_TRY = "first-try.tsv";

export function table(path: string): Record<string, string | undefined>[] {
  return parse(readFileSync(path), { delimiter: "\t", columns: true, quote: false, relaxColumnCount: true });
}

export const listOf = (cell = "", separator = ","): string[] => cell.split(separator).filter(Boolean);
export const numberOf = (cell: string | undefined): number | null => (cell ? Number(cell) : null);

/** The folder if it is a labelled set, and otherwise those directly inside it. */
export function setsIn(folder: string): string[] {
  if (existsSync(join(folder, LABELS))) return [folder];
  const inside = readdirSync(folder).map((name) => join(folder, name));
  return inside.filter((path) => existsSync(join(path, LABELS)));
}

function labelsOf(folder: string): Label[] {
  return table(join(folder, LABELS)).map((cells) => ({
    captures: listOf(cells.captures, " "),
    name: cells.kernel ?? "",
    causes: listOf(cells.causes),
    lines: listOf(cells.lines),
    gain: numberOf(cells.gain),
    operations: numberOf(cells.operations),
  }));
}

function answerOf({ causes: [first], source }: KernelJson, { lines }: Label): Answer {
  return {
    cause: first?.id ?? "",
    gain: first?.gain ?? null,
    isLineRight: lines.length > 0 && source ? lines.includes(`${first?.lines[0]?.line}`) : null,
  };
}

/** Each labelled kernel with what today's rules say of it, from the captures that `choose` picks. */
export async function diagnosedRows(
  folder: string,
  choose = (captures: string[]): string[] => captures,
): Promise<(Row & { kernel: KernelJson })[]> {
  const reports = new Map<string, Promise<KernelJson[]>>();
  const rows = [];
  for (const label of labelsOf(folder)) {
    const files = choose(label.captures).map((file) => join(folder, file));
    const read = async (): Promise<KernelJson[]> => reportJson(await analyseFiles({ "": files }, {})).kernels;
    const pattern = new RegExp(`(^|[ :])${label.name}($|[<(])`);
    const named = (await remember(reports, files.join(), read)).filter(({ name }) => pattern.test(name));
    const [kernel] = rankBy(named, ({ totalNs }) => totalNs);
    if (!kernel) throw new Error(`${join(folder, LABELS)}: ${files.join(", ")} has no kernel named ${label.name}`);
    rows.push({ ...label, kernel, answer: answerOf(kernel, label) });
  }
  return rows;
}

/** Each labelled kernel with what the rules said of it before they were tuned on it; null if that is not recorded. */
export function firstTryRows(folder: string): Row[] | null {
  if (!existsSync(join(folder, FIRST_TRY))) return null;
  const recorded = table(join(folder, FIRST_TRY));
  return labelsOf(folder).map((label) => {
    const cells = recorded.find(({ kernel }) => kernel === label.name);
    if (!cells) throw new Error(`${join(folder, FIRST_TRY)} has no row for ${label.name}`);
    const isLineRight = label.lines.length > 0 ? cells.line === "right" : null;
    return { ...label, answer: { cause: cells.cause ?? "", gain: numberOf(cells.gain), isLineRight } };
  });
}

export function firstTryText(rows: Row[]): string {
  const lines = rows.map(({ name, causes, answer: { cause, gain, isLineRight } }) => {
    const line = isLineRight === null ? "" : isLineRight && causes.includes(cause) ? "right" : "wrong";
    return [name, cause, gain?.toFixed(2), line].join("\t");
  });
  return ["kernel\tcause\tgain\tline", ...lines, ""].join("\n");
}
