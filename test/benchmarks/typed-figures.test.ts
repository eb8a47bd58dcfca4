import { expect, test } from "vitest";
import { experiment } from "../compare/experiments.js";
import { built } from "../helpers.js";

const TIME = "variants: [old, new]\nresults: r.csv\nendToEnd: { name: time, unit: ms, better: lower }\n";
const runsOf = async (place) =>
  (await place.json("report", "data/0734-blur")).speeds.map(({ spread }) => spread.values);

test.each([
  ["a unit in the header", "variant,time (s)\nold,1.2\nold,1.3\nnew,0.9\n"],
  ["units in the cells", "variant,time\nold,1.2 s\nold,1300ms\nnew,900\n"],
  ["units and decimal commas", "variant;time\nold;1,2 s\nold;1,3 s\nnew;900 ms/frame\n"],
  ["rows of statistics", "variant,run,time\nold,1,1200\nold,2,1300\nold,Mean,1250\nnew,1,900\nnew,std dev,0\n"],
  ["a column for each variant", "Try,Old,New\n1,1200,900\n2,1300,\nAverage,1250,900\n"],
  [
    "worded statistics",
    "run,old,new\n1,1200,900\n2,1300,\nMean (ms),1250,900\nStd. deviation,70,1\n95% CI,9,9\np95,9,9\n",
  ],
  ["a column for each run", "variant,run1,run2,mean\nold,1200,1300,1250\nnew,900,,900\n"],
  ["runs named like statistics", "variant,runner,time\nold,ci-1,1200\nold,best box,1300\nnew,p100-a,900\n"],
  ["a row of totals", "variant,size,time\nold,8,1200\nold,8,1300\nnew,8,900\nTotal,24,3400\n"],
  ["a logged clock", "variant,sm_clock,rc,time\nold,1965,0,1200\nold,1980,0,1300\nnew,1965,0,900\nnew,1980,0,\n"],
  ["a row of ratios", "run,old,new\n1,1200,900\n2,1300,\nSpeedup,1.00x,1.39x\nDelta %,,-28%\n"],
  ["its own names for the runs", "variant,go,host,time\nold,g1,a,1200\nold,g2,b,1300\nnew,g1,a,900\nnew,g2,b,\n"],
  ["a column that only looks like a statistic", "variant,pool,time\nold,max,1200\nold,max,1300\nnew,max,900\n"],
])("a results file with %s gives the same runs", async (_, csv) => {
  expect(await runsOf(experiment(TIME, { "r.csv": csv }))).toEqual([[1200, 1300], [900]]);
});

test.each([
  ["variant,model,time\nold,bert,12\nold,gpt,11\nnew,bert,8\nnew,gpt,35\n", 'r.csv:2: the column "model" tells'],
  ["size,old,new\n1024,6,3\n4096,7,14\n", 'the column "size" tells the rows apart (1024, 4096)'],
  ["variant,run,time,status\nold,1,10,ok\nnew,1,1,FAILED\n", 'r.csv:3: this run is marked "FAILED"'],
  ["variant,exit_code,time\nold,0,10\nnew,139,1\n", 'marked "139" under "exit_code"'],
  ["variant,run,time,correct\nold,1,10,True\nnew,1,1,False\n", 'marked "False" under "correct"'],
  ["variant,size,time\nold,1024,10\nnew,512,1\n", 'the variants differ in "size" (1024 against 512)'],
])("rows that are no repeats are refused: %j", async (csv, message) => {
  expect(await experiment(TIME, { "r.csv": csv }).run("build")).toMatchObject({
    code: 2,
    err: expect.stringContaining(message),
  });
});

test("typed units are converted to the first, and one of another kind is refused", async () => {
  const place = (values) => experiment(`endToEnd: { name: wall, better: lower, values: ${values} }\n`);
  expect(await runsOf(place("[90 s, 1.5 min, 91000 ms]"))).toEqual([[90, 90, 91]]);
  expect((await place("[90 s, 4 MB]").run("build")).err).toContain("wall is in MB here, and in s elsewhere");
});

test("a median that is all there is keeps its count and range", async () => {
  const values = "{ hd: { median: 60, runs: 5, min: 58, max: 63 } }";
  const page = await built(experiment(`workloads: hd\nendToEnd: { name: fps, better: higher, values: ${values} }\n`));
  expect(page).toContain("| **60** | 58 to 63 | 5 | median of 5 |");
});

test("a time that is said to be better when higher gets a warning", async () => {
  const place = experiment("endToEnd: { name: latency, unit: ms, better: higher, values: 5 }\n");
  expect((await place.run("build")).err).toContain("latency looks like a time");
});

const WITH_MEMORY = `variants: [old, new]
endToEnd:
  - { name: fps, better: higher, values: { old: [100, 101, 100], new: [150, 151, 150] } }
  - { name: memory, unit: MB, better: lower, values: { old: [100, 100, 100], new: [100, 100, 100] } }
`;

test.each([
  ["1.3x", "fps", "met"],
  ["at least 1.3x", "fps", "met"],
  ["at least 200 fps", "fps", "not met"],
  ["at most 0.2 GB", "memory", "met"],
])("the target %s is about %s", async (target, figure, outcome) => {
  const { targets } = await experiment(`${WITH_MEMORY}target: ${target}\n`).result();
  expect(targets).toMatchObject([{ figure, outcome }]);
});

test("a count that never varies is the same", async () => {
  expect(await built(experiment(WITH_MEMORY))).toContain("memory 0.0%, same");
});

const figures = (figure, old, next, more = "") =>
  experiment(`variants: [old, new]\n${more}endToEnd:\n  ${figure}\n  values:\n    old: ${old}\n    new: ${next}\n`);
const FPS = "name: fps\n  better: higher";
const firstChange = async (place) => (await place.result()).candidates[0].workloads[0].endToEnd[0];
const SUMMED_UP = { verdict: "faster", baseline: { runs: 5, mean: 1200, min: 1190, max: 1210 }, basis: "spread" };

test.each([
  "{ median: 1200, runs: 5, min: 1190, max: 1210 }",
  "{ mean: 1200, n: 5, range: [1190, 1210] }",
  "{ median: 1200, runs: 5, range: 1190-1210 }",
  "1200 (median, 5 runs, 1190–1210)",
  "median of 5 runs 1.200 s (range 1.190 to 1.210)",
  "1200 ms (n=5, min 1190, max 1210)",
])("a summary typed as %s is judged by its count and range", async (old) => {
  const place = figures("name: time\n  unit: ms\n  better: lower", old, "[1000, 1004, 998]");
  expect(await firstChange(place)).toMatchObject(SUMMED_UP);
});

test.each([
  "variant,median,min,max,runs\nold,1200,1190,1210,5\nnew,1000,990,1010,5\n",
  "variant,n,runs,time,min,max\nold,4096,5,1200,1190,1210\nnew,4096,5,1000,990,1010\n",
  "variant,time_median,time_min,time_max,n\nold,1200,1190,1210,5\nnew,1000,990,1010,5\n",
  'variant,"Time (s, 5 runs each, median)",range\nold,1.200,1.190-1.210\nnew,1.000,0.990-1.010\n',
  "old,new\n1200 (median of 5; 1190-1210),1000 (median of 5; 990-1010)\n",
  "stat,old,new\nmedian,1200,1000\nmin,1190,990\nmax,1210,1010\nruns,5,5\n",
])("a results file of summaries is judged by their counts and ranges: %j", async (csv) => {
  expect(await firstChange(experiment(TIME, { "r.csv": csv }))).toMatchObject(SUMMED_UP);
});

test("medians settle nothing where their ranges are wide or missing", async () => {
  const wide = figures(FPS, "100 (median of 5, 60-300)", "220 (median of 5, 90-310)");
  expect((await firstChange(wide)).verdict).toBe("inconclusive");
  const page = await built(figures(FPS, "100 (median, 3 runs)", "104 (median, 3 runs)"));
  expect(page).toContain("With 3 runs against 3, +4.0% is only an observation");
  expect(page).toContain("give the `min` and `max`");
});

test("several medians are a run each, and one outside its range is refused", async () => {
  const csv = "variant,median\nold,1200\nold,1300\nnew,900\n";
  expect(await runsOf(experiment(TIME, { "r.csv": csv }))).toEqual([[1200, 1300], [900]]);
  expect((await figures(FPS, "100 (median of 5, 60-90)", "1").run("build")).err).toContain("lies outside its range");
  expect((await figures(FPS, "60-90", "1").run("build")).err).toContain("a range or a count is not enough");
});

const SYNCS = "name: syncs\n  better: lower";

test.each([
  ["12", "0", "**lower** in syncs"],
  ["[1, 1, 1]", "[0, 0, 0]", "syncs −100.0%, lower"],
  ["[12, 13, 12]", "[0, 1, 0]", "**lower** in syncs"],
  ["[0, 0, 0]", "[3, 3, 3]", "syncs up from 0, higher"],
  ["[0, 0, 0]", "[0, 0, 0]", "syncs 0.0%, same"],
])("a count may go from %s to %s", async (old, next, said) => {
  const page = await built(figures(SYNCS, old, next));
  expect(page).toContain(said);
  expect(page).not.toMatch(/NaN|Infinity|∞|not measured/);
});

test("a count of zero meets a limit and fails a gate when it rises, and a speed of zero is refused", async () => {
  const { targets } = await figures(SYNCS, "12", "0", "target: at most 0\n").result();
  expect(targets).toMatchObject([{ outcome: "met", measured: 0 }]);
  const gated = await figures(SYNCS, "0", "3").run("compare", "data/0734-blur", "--fail-on", "slower");
  expect(gated.code).toBe(1);
  expect((await figures(FPS, "60", "0").run("build")).err).toContain("Leave out a run that failed");
});

test.each([
  ["name: fps, better: higher", "tile=32"],
  ["name: time, unit: ms, better: lower", "tile=16"],
])("a sweep of %s alone needs no baseline, and passes over a wrong setting", async (figure, best) => {
  const page = await built(
    experiment(`parameters: { tile: [8, 16, 32, 64, 128] }
endToEnd: { ${figure}, values: { tile8: [70, 71, 70], tile16: [60, 61, 60], tile32: [90, 91, 90], tile64: [200, 201, 200] } }
correctness: { name: score, values: { tile8: 5, tile16: 5, tile32: 5, tile64: 7 } }
`),
  );
  expect(page).toContain(`is best with **\`${best}\`**`);
  expect(page).toContain("`tile=64` failed a correctness score");
  expect(page).toContain("`tile=128` has no figure");
});

test("history follows only the best setting of a sweep of figures", async () => {
  const place = experiment(`parameters: { tile: [8, 16, 32] }
endToEnd: { name: fps, better: higher, values: { tile8: 70, tile16: 90, tile32: 60 } }
`);
  await built(place);
  const { out } = await place.run("history", "fps");
  expect(out).toContain("tile16");
  expect(out).not.toMatch(/tile8|tile32/);
});

test("a table that pandas described gives its median, and none of its rows is a run", async () => {
  const csv =
    ",old,new\ncount,5.0,5.0\nmean,605.6,645\nstd,3.6,3.2\nmin,601,641\n25%,603,643\n50%,606,645\nmax,610,649\n";
  expect(await runsOf(experiment(TIME, { "r.csv": csv }))).toEqual([[606], [645]]);
});
