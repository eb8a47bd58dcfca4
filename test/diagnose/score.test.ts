import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { diagnosedRows, FIXTURES, firstTryRows, firstTryText, setsIn } from "../../scripts/score/labelled-set.js";
import { scoreOf } from "../../scripts/score/tally.js";
import { folder, ROOT, textOf } from "../helpers.js";

describe.each(setsIn(FIXTURES).map((set) => [basename(set), set]))("the %s kernels", (_, set) => {
  test("score no worse than their floor", async () => {
    const floor = JSON.parse(textOf(join(set, "floor.json")));
    const { causes, lines, healthy, medianError } = scoreOf(await diagnosedRows(set));
    const alone = scoreOf(await diagnosedRows(set, ([raw]) => [raw]));
    expect(causes.right).toBeGreaterThanOrEqual(floor.causes);
    expect(alone.causes.right).toBeGreaterThanOrEqual(floor.causesWithoutSource);
    expect(lines.right).toBeGreaterThanOrEqual(floor.lines);
    expect(medianError).toBeLessThanOrEqual(floor.medianError);
    expect([healthy.right, alone.healthy.right]).toEqual([healthy.of, healthy.of]);
  });

  if (!firstTryRows(set)) return;
  test("have their recorded first try in the manual", () => {
    const { medianError, causes, lines, healthy } = scoreOf(firstTryRows(set));
    const count = ({ right, of }) => (of > 0 ? `${right} of ${of}` : "–");
    const cells = [count(causes), count(lines), `${Math.round(medianError)} points`, count(healthy)];
    expect(textOf(join(ROOT, "docs/diagnosis.md"))).toContain(`${basename(set)}/changes.tsv) | ${cells.join(" | ")} |`);
  });
});

test("a wrong cause counts against the causes and lines, and not towards the gain error", () => {
  const row = (name, causes, gain, answer) => ({ name, causes, lines: causes.length > 0 ? ["7"] : [], gain, answer });
  const rows = [
    row("a", ["reuse", "barrier"], 0.5, { cause: "barrier", gain: 0.4, isLineRight: true }),
    row("b", ["reuse"], 0.9, { cause: "fp64", gain: 0.1, isLineRight: true }),
    row("c", [], null, { cause: "fp64", gain: 0.1, isLineRight: null }),
  ];
  const score = { causes: { right: 1, of: 2 }, lines: { right: 1, of: 2 }, healthy: { right: 0, of: 1 } };
  expect(scoreOf(rows)).toMatchObject({ ...score, medianError: expect.closeTo(10) });

  const labels = rows.map(({ name, causes, lines, gain }) => [name, causes, lines, gain].join("\t"));
  const set = folder({
    "changes.tsv": ["kernel\tcauses\tlines\tgain", ...labels].join("\n"),
    "first-try.tsv": firstTryText(rows),
  });
  expect(scoreOf(firstTryRows(set.root))).toEqual(scoreOf(rows));
});
