// Scores today's rules on labelled kernels and programs, and prints each miss.

import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Command } from "commander";
import {
  diagnosedRows,
  FIRST_TRY,
  FIXTURES,
  firstTryRows,
  firstTryText,
  type Row,
  setsIn,
} from "./score/labelled-set.js";
import { diagnosedPrograms, firstTryPrograms, PROGRAM_FIXTURES } from "./score/program-set.js";
import { gainError, isRight, scoreOf } from "./score/tally.js";

/** A gain that is off by this many points is printed among the misses. */
const FAR_OFF = 15;

const percent = (gain: number | null): string => (gain === null ? "" : ` ${Math.round(100 * gain)}%`);

function scoreLine(title: string, rows: Row[]): string {
  const { medianError, worstError, ...counts } = scoreOf(rows);
  const parts = Object.entries(counts).flatMap(([name, { right, of }]) => (of > 0 ? `${name} ${right}/${of}` : []));
  const errors = medianError === null ? "" : `, gain error ${medianError.toFixed(1)} (worst ${worstError?.toFixed(0)})`;
  return `${title}: ${parts.join(", ")}${errors}`;
}

function faultOf(row: Row): string | null {
  if (!isRight(row)) return "cause";
  if (row.answer.isLineRight === false) return "line";
  return (gainError(row) ?? 0) >= FAR_OFF ? "gain" : null;
}

function print(title: string, rows: Row[], everyRow: boolean): void {
  console.log(scoreLine(title, rows));
  for (const row of rows) {
    const { name, causes, gain, answer } = row;
    const fault = faultOf(row);
    const said = `${answer.cause || "none"}${percent(answer.gain)}`;
    const labelled = `${causes.join(" or ") || "none"}${percent(gain)}`;
    if (fault || everyRow) console.log(`  ${fault ? `wrong ${fault}` : "right"}: ${name}: ${said}; want ${labelled}`);
  }
}

async function score(folders: string[], options: { all?: true; record?: true }): Promise<void> {
  const sets = (folders.length > 0 ? folders : [FIXTURES]).flatMap(setsIn);
  if (sets.length === 0) throw new Error(`no changes.tsv in ${folders.join(", ")}`);
  for (const set of sets) {
    const rows = await diagnosedRows(set);
    // A first try is never replaced.
    if (options.record) writeFileSync(join(set, FIRST_TRY), firstTryText(rows), { flag: "wx" });
    print(basename(set), rows, options.all ?? false);
    if (rows.some(({ captures }) => captures.length > 1)) {
      const alone = await diagnosedRows(set, (captures) => captures.slice(0, 1));
      print(`${basename(set)}, without source pages`, alone, false);
    }
    const firstTry = firstTryRows(set);
    if (firstTry) console.log(scoreLine(`${basename(set)}, recorded first try`, firstTry));
  }
  for (const set of folders.length > 0 ? [] : setsIn(PROGRAM_FIXTURES)) {
    print(`programs ${basename(set)}`, await diagnosedPrograms(set), options.all ?? false);
    console.log(
      scoreLine(`programs ${basename(set)}, recorded first try`, firstTryPrograms(set)).replace("lines", "named"),
    );
  }
}

const program = new Command("npm run score --")
  .argument("[folders...]", "folders with a changes.tsv; by default, all in test/diagnose/fixtures, and the programs")
  .option("--all", "print the right answers too")
  .option("--record", `write the answers to ${FIRST_TRY} in each folder, which must not have one`)
  .action(score);
await program.parseAsync().catch((error: Error) => program.error(error.message, { exitCode: 2 }));
