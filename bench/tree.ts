import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { write } from "./inputs.js";

const IMAGING = "data/0003-imaging-baseline/baseline-1920x1080-run";
const number = (value: number): string => String(value).padStart(4, "0");

/**
 * Ten months of a repository that adds 200 digests a month, and an ADR for every fourth. Each digest has three runs.
 * Every second one is an A/B that borrows its baseline from the digest before, and cites a figure of it.
 */
export function busyTree(root: string, overviews: "site" | "committed", digests = 2000): string {
  const runs = [2, 3, 4].map((run) => readFileSync(`${IMAGING}${run}.csv`, "utf8"));
  write(join(root, "ncu-digest.yaml"), `overviews: ${overviews}\n`);
  for (let at = 1; at <= digests; at++) {
    const [id, before, adr] = [`${number(at)}-step`, `${number(at - 1)}-step`, number(Math.ceil(at / 4))];
    const date = new Date(Date.UTC(2027, 0, 1 + Math.floor(at / 7))).toISOString().slice(0, 10);
    const stream = Math.ceil(at / 2) % 40;
    const sides = `variants:\n  baseline: { captures: ../${before}/run*.csv }\n  next: { captures: run*.csv }\n`;
    const isPair = at % 2 === 0;
    write(
      join(root, `research/adr/${adr}-rule.md`),
      `# ADR-${adr}: Rule\n\n- **Status**: Accepted\n\nResearch-${number(at)}\n`,
    );
    write(
      join(root, `data/${id}/run.yaml`),
      `title: Step ${at}\ndate: ${date}\nworkstream: stream-${stream}\nadrs: [${adr}]\n${isPair ? sides : ""}`,
    );
    write(
      join(root, `data/${id}/notes.md`),
      isPair ? `Research-${number(at - 1)} took {{${number(at - 1)}:total.time}}.\n` : "It takes {{total.time}}.\n",
    );
    for (const [run, text] of runs.entries()) {
      const own = text.replace(/^("\d+",)"\d+"/gm, `$1"${at}${run}"`).replace(/"(demosaic|blur)/g, `"s${stream}_$1`);
      write(join(root, `data/${id}/run${run}.csv`), own);
    }
  }
  return root;
}

export function changeOneDigest(root: string): void {
  appendFileSync(join(root, "data/1001-step/notes.md"), "\nOne more line.\n");
}
