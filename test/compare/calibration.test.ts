import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { criteriaFor, hasMoved, judge } from "../../src/compare/judge.js";
import { timeSample } from "../../src/compare/samples.js";
import { sum } from "../../src/support/collections.js";
import { fixture, ROOT, textOf } from "../helpers.js";

const [names, ...rows] = textOf(fixture("compare/repeats.csv"))
  .trim()
  .split(/\r?\n/)
  .map((line) => line.split(","));
const repeats = rows.map((row) => row.map(Number));
const manual = textOf(join(ROOT, "docs/verdicts.md"));
const SPLITS = 2000;
const criteria = criteriaFor(1, names.length, 2);
const GAIN = names.indexOf("gain");

/** Each kernel was launched three times a run. */
const sample = (runs, columns, factor = 1) =>
  timeSample(runs.map((run) => columns.map((at) => ({ totalNs: run[at] * factor, timed: 3, stepNs: 1, metrics: {} }))));
/** The first run of the baseline and the last of the candidate take two and three times as long. */
const disturbed = ([before, after]) => [
  before.with(
    0,
    before[0].map((ns) => 2 * ns),
  ),
  after.with(
    -1,
    after.at(-1).map((ns) => 3 * ns),
  ),
];
const judged = ([before, after], columns, factor = 1) =>
  judge(sample(before, columns), sample(after, columns, factor), criteria[columns.length > 1 ? "headline" : "kernel"]);
const figures = [[...names.keys()], ...names.map((_, at) => [at])];
const differs = (split) => figures.some((columns) => hasMoved(judged(split, columns)));

test.each([
  [1, 1, 70],
  [2, 2, 70],
  [3, 1, 20],
  [5, 1, 20],
  [5, 2, 20],
  [3, 3, 20],
  [5, 5, 5],
  [3, 3, 20, ", disturbed"],
  [5, 5, 5, ", disturbed"],
  [5, 5, 20, ", disturbed"],
])("the manual's row for %d real runs against %d, %d%% slower", (stored, fresh, percent, note = "") => {
  const length = stored + fresh;
  const splits = fc
    .sample(fc.noBias(fc.shuffledSubarray(repeats, { minLength: length, maxLength: length })), {
      seed: 1,
      numRuns: SPLITS,
    })
    .map((runs) => [runs.slice(0, stored), runs.slice(stored)])
    .map((split) => (note ? disturbed(split) : split));
  const wrong = splits.filter(differs).length;
  const caught = splits.filter((split) => judged(split, [GAIN], 1 + percent / 100).verdict === "slower").length;
  expect(wrong).toBeLessThanOrEqual(SPLITS / 100);
  expect(manual).toContain(
    `| ${stored} against ${fresh}${note} | ${wrong} | ${percent}% | ${caught.toLocaleString("en")} |`,
  );
});

test("the manual's widest range of one kernel's runs", () => {
  const ranges = names.map((_, at) => repeats.map((run) => run[at])).map((ns) => Math.max(...ns) / Math.min(...ns));
  expect(manual).toContain(`at most ${(100 * (Math.max(...ranges) - 1)).toFixed(1)}% above its fastest`);
});

test("five runs a side also hold for noise far above the margin", () => {
  const uniform = fc
    .sample(fc.noBias(fc.integer({ min: 1, max: 1e9 })), { seed: 2, numRuns: SPLITS * 140 })
    .map((draw) => draw / 1e9);
  const noisy = () =>
    1e6 * Math.exp(0.2 * Math.sqrt(-2 * Math.log(uniform.pop())) * Math.cos(2 * Math.PI * uniform.pop()));
  const side = () => Array.from({ length: 5 }, () => names.map(noisy));
  const wrong = sum(Array.from({ length: SPLITS }, () => Number(differs([side(), side()]))));
  expect(wrong).toBeLessThanOrEqual(SPLITS / 100);
  expect(manual).toContain(`20% noise in every kernel, ${wrong} of 2,000`);
});

test("the README repeats the manual's figures", () => {
  const table = [...manual.matchAll(/^\| (\d against \d) \| (\d+) \| \d+% \| ([\d,]+) \|/gm)];
  const readme = textOf(join(ROOT, "README.md"));
  expect(readme).toContain(`at most ${Math.max(...table.map((row) => Number(row[2])))} of 2,000`);
});
