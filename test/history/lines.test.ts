import { describe, expect, test } from "vitest";
import { measurementsSchema } from "../../src/history/measurements.js";
import { reviewOf } from "../../src/history/regressions.js";
import { built, rawPage } from "../helpers.js";
import { ab, digest, filled, runs, starved, stepsOf, tree, yamlOf } from "./digests.js";

const HISTORY = "research/history.md";
const lines = async (name, ...digests) => stepsOf(await tree(...digests).json("history", name)).sort();

describe("one name in two programs", () => {
  const imaging = { "demosaic(float*)": 100, "reduce(float*)": 20 };

  test.each([
    ["other neighbours", { "forces(float*)": 900, "reduce(float*)": 400 }, ""],
    ["other parameters", { "reduce(double*, long)": 400 }, ""],
    ["another workstream", { "reduce(float*)": 400 }, "workstream: nbody"],
  ])("is two lines, given %s", async (_, second, yaml) => {
    expect(await lines("reduce", digest(1, imaging, "workstream: imaging"), digest(2, second, yaml))).toEqual([
      "1 null",
      "2 null",
    ]);
  });

  test("but a capture of one kernel alone stays on its line", async () => {
    expect(await lines("reduce", digest(1, imaging), digest(2, { "reduce(float*)": 10 }))).toEqual([
      "1 null, 2 faster",
    ]);
  });
});

test("a kernel that took another's place is not that kernel", async () => {
  expect(await lines("encode", digest(1, { blur: 100, checksum: 90 }), digest(2, { blur: 100, encode: 30 }))).toEqual([
    "2 null",
  ]);
});

test("line numbers that shift make no step", async () => {
  const loops = (first) => ({ [`relax_${first}_gpu`]: 60, [`relax_${first + 12}_gpu`]: 30 });
  expect(stepsOf(await tree(digest(1, loops(40)), digest(2, loops(52))).json("history"))).toEqual(
    Array(2).fill("1 null, 2 same"),
  );
});

test("equal cycles at another clock are no step, and more cycles are one", async () => {
  const at = (us, cycles) => ({ k: { us, cycles } });
  const place = tree(digest(1, at(100, 198_000)), digest(2, at(111, 198_000)), digest(3, at(124, 245_000)));
  expect(stepsOf(await place.json("history"))).toEqual(["1 null, 2 same, 3 slower"]);
  expect((await place.run("history", "k")).out).toContain("111.0 µs, at another clock");
});

test("a digest that continues another carries the line through a rename and a newly named workload", async () => {
  const later = (more) => ({
    ...yamlOf(2, `workloads: [small, large]\n${more}`),
    ...runs("data/2-d/small", { product: 5 }),
    ...runs("data/2-d/large", { product: 50 }),
  });
  const first = digest(1, { tiled: 100 });
  expect(await lines("tiled", first, later("continues: 0001\ncontinuesAs: large"))).toEqual(["1 null, 2 faster"]);
  expect(await lines("tiled", first, later("continues: 0001"))).toEqual(["1 null"]);
  expect((await tree(first, later("continues: 0009")).run("build")).err).toContain(
    "continues: Research-0009 does not exist",
  );
});

test("a gain that was lost again is not called the same", async () => {
  const page = await built(tree(digest(1, { k: 230 }), digest(2, { k: 100 }), digest(3, { k: 230 })), HISTORY);
  expect(page).toContain("same (0.0%), but **2.3× slower** than in [0002]");
});

describe("end-to-end figures", () => {
  const speeds = (number, before, after, more = "") => {
    const values = (fps) => `[${[1, 1.004, 0.997, 1.002].map((noise) => (fps * noise + number / 100).toFixed(2))}]`;
    return yamlOf(
      number,
      `variants: [baseline, next]\nendToEnd: {name: fps, better: higher, values: {baseline: ${values(before)}, next: ${values(after)}}}\n${more}`,
    );
  };
  const figures = async (...digests) => stepsOf({ series: (await tree(...digests).json("history", "fps")).figures });

  test("have a line without any capture", async () => {
    expect(await figures(speeds(1, 100, 200), speeds(2, 150, 300))).toEqual(["1 null, 1 faster, 2 slower, 2 faster"]);
  });

  test.each(["workstream", "hardware: {gpu"])("start anew with another %s", async (key) => {
    const value = (name) => `${key}: ${name}${key.includes("{") ? "}" : ""}`;
    expect(await figures(speeds(1, 100, 200, value("A100")), speeds(2, 10, 20, value("H100")))).toEqual([
      "1 null, 1 faster",
      "2 null, 2 faster",
    ]);
  });
});

describe("the backlog", () => {
  const states = async (...digests) =>
    (await tree(...digests).json("history")).advice.map(({ digest, state }) => `${digest} ${state}`);

  test.each([
    ["status: Superseded", ""],
    ["", "supersedes: 0001"],
  ])("leaves out a superseded digest (%s%s)", async (first, second) => {
    expect(await states(digest(1, { k: starved }, first), digest(2, { other: 5 }, second))).toEqual([]);
  });

  test("leaves out a kernel whose faster version ran beside it, but not one beside another stage", async () => {
    expect(await states(digest(1, { k: starved, k_fixed: 50 }))).toEqual(["0001 twin"]);
    expect(await states(digest(1, { k_1: starved, k_2: 50 }))).toEqual(["0001 open"]);
  });

  test("credits a try that only its own digest reports", async () => {
    expect(await states(ab(1, { k: starved }, { k: filled }, "sameWork: true"))).toContain("0001 tried");
  });
});

test("a digest is held to the last adopted measurement, from the stored figures", async () => {
  const place = tree(
    ab(1, { k: 230, j: 50 }, { k: 100, j: 50 }),
    ab(2, { k: 100, j: 50 }, { k: 20, j: 50 }, "status: Rejected"),
    digest(3, { k: 230, j: 50 }),
  );
  await built(place, HISTORY);
  const stored = [1, 2, 3].map((at) => {
    const text = place.read(`research/assets/000${at}-d/history.txt`);
    const measurements = measurementsSchema.parse(JSON.parse(text.slice(text.indexOf("\n{"))));
    return {
      number: `000${at}`,
      path: `${at}.md`,
      date: `2027-01-0${at}`,
      workstream: null,
      continues: [],
      measurements,
    };
  });
  expect(reviewOf(stored, ["1.md", "2.md"]).regressions).toEqual([]);
  expect(reviewOf(stored, ["3.md"]).regressions).toMatchObject([
    { label: "k", ratio: expect.closeTo(2.3), before: { digest: "0002", variant: "baseline" } },
  ]);
});

test("a lost optimisation is a step, though it had changed the grid", async () => {
  const [fine, coarse] = [{ k: { us: 200, grid: "(40000, 1, 1)" } }, { k: 80 }];
  expect(await lines("k", ab(1, fine, coarse, "sameWork: true"), digest(2, coarse), digest(3, fine))).toEqual([
    "1 null, 1 faster, 2 same, 3 slower",
  ]);
});

test("a library's kernel does not make two programs one", async () => {
  const gemm = "ampere_sgemm_128x64_nn";
  expect(await lines(gemm, digest(1, { [gemm]: 500, demosaic: 50 }), digest(2, { [gemm]: 2000, softmax: 90 }))).toEqual(
    ["1 null", "2 null"],
  );
});

test("several library kernels make one program, though its own small ones were replaced", async () => {
  const [nn, tn] = ["ampere_sgemm_128x64_nn", "ampere_sgemm_128x64_tn"];
  expect(
    await lines(nn, digest(1, { [nn]: 500, [tn]: 500, bias: 9 }), digest(2, { [nn]: 900, [tn]: 500, epilogue: 9 })),
  ).toEqual(["1 null, 2 slower"]);
});

test("ten times the iterations do not hide that each is twice as fast", async () => {
  const loop = Object.fromEntries(
    [1, 2, 3].map((run) => [`data/2-d/run${run}.csv`, rawPage(Array(10).fill({ ns: 50_000 + run }), 900 + run)]),
  );
  expect(await lines("k", digest(1, { k: 100 }), yamlOf(2, ""), loop)).toEqual(["1 null, 2 faster"]);
});

test("the page details the kernels that moved before larger ones that did not", async () => {
  const large = Object.fromEntries([..."abcdefghi"].map((letter) => [`large_${letter}`, 500]));
  const place = tree(digest(1, { ...large, small: 50 }), digest(2, { ...large, small: 20 }));
  expect(await built(place, HISTORY)).toMatch(/## The main kernels\s+### `small`/);
});

test("a job cut into more launches is not called faster for each", async () => {
  const chunks = Object.fromEntries(
    [1, 2, 3].map((run) => [`data/2-d/run${run}.csv`, rawPage(Array(4).fill({ ns: 40_000 + run }), 900 + run)]),
  );
  expect(await lines("k", digest(1, { k: 100 }), yamlOf(2, ""), chunks)).toEqual(["1 null, 2 inconclusive"]);
});

test.each([
  ["another program", "reproducer: ./video", "reproducer: ./nbody", ["1 null", "2 null"]],
  ["another CPU", "hardware: {cpu: EPYC}", "hardware: {cpu: Xeon}", ["1 null", "2 null"]],
  ["only another unit", "reproducer: ./video 1", "reproducer: ./video 1", ["1 null, 2 faster"]],
])("a latency, given %s", async (_, first, second, steps) => {
  const latency = (unit, values) => `endToEnd: {name: latency, better: lower, unit: ${unit}, values: [${values}]}\n`;
  const place = tree(
    yamlOf(1, latency("s", "1.201, 1.202, 1.203") + first),
    yamlOf(2, latency("ms", "900, 901, 902") + second),
  );
  expect(stepsOf({ series: (await place.json("history", "latency")).figures })).toEqual(steps);
});
