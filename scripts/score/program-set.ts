// A labelled set of programs is a folder of traces with a `changes.tsv`: for each, the change that made its twin faster.
import { join } from "node:path";
import { analyseFiles } from "../../src/study/from-files.js";
import { reportJson } from "../../src/study/json.js";
import { type Answer, FIRST_TRY, LABELS, listOf, numberOf, type Row, table } from "./labelled-set.js";

export const PROGRAM_FIXTURES = join(import.meta.dirname, "../../test/timeline/fixtures");

/** `names` is a pattern for what the page's summary must name. It stands where a kernel's label has its lines. */
function rowsOf(folder: string): Omit<Row, "answer">[] {
  return table(join(folder, LABELS)).map(({ file = "", causes, gain, names }) => ({
    ...{ captures: [file], name: file, causes: listOf(causes), lines: names ? [names] : [] },
    ...{ gain: numberOf(gain), operations: null },
  }));
}

export async function diagnosedPrograms(folder: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const row of rowsOf(folder)) {
    const [first] = reportJson(await analyseFiles({ "": [join(folder, row.name)] }, {})).timeline?.causes ?? [];
    rows.push({ ...row, answer: { cause: first?.id ?? "", gain: first?.gain ?? null, isLineRight: null } });
  }
  return rows;
}

/** With what the rules said before they were tuned on these programs. */
export function firstTryPrograms(folder: string): Row[] {
  const recorded = table(join(folder, FIRST_TRY));
  return rowsOf(folder).map((row) => {
    const { cause = "", gain, named } = recorded.find(({ file }) => file === row.name) ?? {};
    const answer: Answer = { cause, gain: numberOf(gain), isLineRight: named ? named === "right" : null };
    return { ...row, answer };
  });
}
