import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { setsIn } from "../../scripts/score/labelled-set.js";
import { diagnosedPrograms, firstTryPrograms, PROGRAM_FIXTURES } from "../../scripts/score/program-set.js";
import { isRight, scoreOf } from "../../scripts/score/tally.js";
import { cli, ROOT, textOf } from "../helpers.js";

describe.each(setsIn(PROGRAM_FIXTURES).map((set) => [basename(set), set]))("the %s programs", (name, set) => {
  test("score no worse than their floor, and the summary names what to change", { timeout: 120_000 }, async () => {
    const floor = JSON.parse(textOf(join(set, "floor.json")));
    const rows = await diagnosedPrograms(set);
    const { causes, healthy, medianError } = scoreOf(rows);
    expect(causes.right).toBeGreaterThanOrEqual(floor.causes);
    expect(medianError).toBeLessThanOrEqual(floor.medianError);
    expect(healthy.right).toBe(healthy.of);
    for (const { name: file, lines } of rows.filter((row) => isRight(row) && row.lines.length > 0)) {
      const [summary] = (await cli(["report", join(set, file)])).out.split("## Sources");
      expect(summary).toMatch(new RegExp(lines[0], "i"));
    }
  });

  test("have their recorded first try in the manual", () => {
    const { causes, lines, medianError, healthy } = scoreOf(firstTryPrograms(set));
    const count = ({ right, of }) => `${right} of ${of}`;
    const cells = [count(causes), count(lines), `${Math.round(medianError)} points`, count(healthy)];
    expect(textOf(join(ROOT, "docs/diagnosis.md"))).toContain(`${name}/changes.tsv) | ${cells.join(" | ")} |`);
  });
});
