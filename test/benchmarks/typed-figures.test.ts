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
  ["a column that only looks like a statistic", "variant,pool,time\nold,max,1200\nold,max,1300\nnew,max,900\n"],
])("a results file with %s gives the same runs", async (_, csv) => {
  expect(await runsOf(experiment(TIME, { "r.csv": csv }))).toEqual([[1200, 1300], [900]]);
});

test("typed units are converted to the first, and one of another kind is refused", async () => {
  const place = (values) => experiment(`endToEnd: { name: wall, better: lower, values: ${values} }\n`);
  expect(await runsOf(place("[90 s, 1.5 min, 91000 ms]"))).toEqual([[90, 90, 91]]);
  expect((await place("[90 s, 4 MB]").run("build")).err).toContain("wall is in MB here, and in s elsewhere");
});

test("a median that is all there is keeps its count and range", async () => {
  const values = "{ hd: { median: 60, runs: 5, min: 58, max: 63 } }";
  const page = await built(experiment(`workloads: hd\nendToEnd: { name: fps, better: higher, values: ${values} }\n`));
  expect(page).toContain("| **60** | 58 to 63 | 1 | median of 5 |");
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
