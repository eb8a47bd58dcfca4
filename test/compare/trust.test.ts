import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { judge } from "../../src/compare/judge.js";
import { built, fixture, folder, project, RUN_YAML, rawPage, textOf } from "../helpers.js";
import { ab, experiment, JITTER, one, runs, verdicts } from "./experiments.js";

const moved = ({ kernels, total }) => [...kernels, total].filter(({ verdict }) => /faster|slower/.test(verdict));
const frames = (count, slow = 1) => [
  { name: "init", ns: 3000 },
  ...Array.from({ length: count }, () => [
    { name: "blur", ns: 5e4 * slow },
    { name: "tone", ns: 2e4 * slow },
  ]).flat(),
];

describe("unequal work", () => {
  test("slower launches, and half as many, are slower per launch and give no total", async () => {
    const sides = ab(runs("a", frames(10)), runs("b", frames(5, 1.3)));
    const { kernels, total } = await sides.json();
    expect(total).toMatchObject({ verdict: "inconclusive", reason: "not-comparable" });
    expect(kernels[0]).toMatchObject({ verdict: "slower", per: "launch", ratio: expect.closeTo(1.3) });
    const { code, out } = await sides.run("--fail-on", "slower");
    expect([code, out]).toEqual([1, expect.stringMatching(/`blur` \| 10 → 5 \| 50.0 µs each \| 65.0 µs each/)]);
  });

  test("where the work is known to be equal, fewer launches make up for slower ones", async () => {
    const sides = ab(runs("a", frames(10)), runs("b", frames(5, 1.3)));
    expect((await sides.json("--same-work")).total.verdict).toBe("faster");
    expect((await sides.run("--same-work", "--fail-on", "slower")).code).toBe(0);
  });

  test("a batched kernel is not called slower for its larger launches", async () => {
    const sides = ab(
      runs("a", Array(8).fill({ ns: 1e4, grid: "(100, 1, 1)" })),
      runs("b", one(4e4, { grid: "(800, 1, 1)" })),
    );
    expect(verdicts(await sides.json())).toEqual({ k: "inconclusive" });
    expect(verdicts(await sides.json("--same-work"))).toEqual({ k: "faster" });
  });

  test("cutting, reordering and resampling the runs of one binary makes no difference", async () => {
    const [names, ...rows] = textOf(fixture("compare/repeats.csv"))
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(","));
    // Later frames do more work, so a run that is cut has another mean.
    const launchesOf = (row) =>
      [0.2, 0.3, 0.5].flatMap((part) => names.map((name, at) => ({ name, ns: Math.round(row[at] * part) })));
    const side = fc.record({
      count: fc.integer({ min: 1, max: 8 }),
      skip: fc.nat(3),
      end: fc.nat(16),
      all: fc.boolean(),
    });
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray([...rows.keys()], { minLength: 16 }), side, side, async (order, ...cuts) => {
        // Equally long windows that start at different launches cannot be told from whole runs.
        fc.pre(cuts[0].skip === cuts[1].skip);
        const [a, b] = cuts.map(({ count, skip, end, all }, which) =>
          Object.fromEntries(
            order.slice(8 * which, 8 * which + count).map((run, at) => {
              const launches = launchesOf(rows[run]).slice(skip, all || at === 0 ? 21 - end : 21);
              return [`${which}-${at}.csv`, rawPage(launches, run)];
            }),
          ),
        );
        expect(moved(await ab(a, b).json())).toEqual([]);
      }),
      { seed: 11, numRuns: 60 },
    );
  });

  test("an unchanged kernel does not hide another input", async () => {
    const sized = (blocks) => [
      { name: "init", ns: 4e4, bytes: 100 },
      { name: "blur", ns: blocks * 10, grid: `(${blocks}, 1, 1)`, bytes: blocks * 1000 },
    ];
    expect((await ab(runs("a", sized(8000)), runs("b", sized(2000))).json()).total.reason).toBe("not-comparable");
  });

  test.each([
    ["another kernel in the same place", [{ name: "a" }, { name: "fused" }], 2],
    ["another launch shape", [{ name: "b", grid: "(5, 1, 1)" }], 2],
    ["other registers", [{ name: "a", registers: 64 }], 2],
    ["some of its kernels", [{ name: "b" }], 0],
    ["its other kernels", [{ name: "c" }], 0],
    [
      "other metrics",
      [
        { name: "a", compute: 5 },
        { name: "b", compute: 5 },
      ],
      0,
    ],
  ])("a second capture with %s", async (_, second, code) => {
    const page = (launches, pid) =>
      rawPage(
        launches.map((launch) => ({ ns: 5000, registers: 32, ...launch })),
        pid,
      );
    const place = folder({ "a.csv": page([{ name: "a" }, { name: "b" }], 1), "b.csv": page(second, 2) });
    expect(await place.run("report", "a.csv", "b.csv")).toMatchObject({
      code,
      err: expect.stringMatching(code ? /b.csv: this is not a repeat.*ncu-digest compare/ : /^$/),
    });
  });

  test.each([
    ["H100", "NVIDIA H100 80GB HBM3", true],
    ["H100 SXM5", "NVIDIA H100 80GB HBM3", true],
    ["rtx4090", "NVIDIA GeForce RTX 4090", true],
    ["A100 40 GB", "NVIDIA A100-SXM4-40GB", true],
    ["A10", "NVIDIA A100-SXM4-40GB", false],
    ["H100 PCIe", "NVIDIA H100 80GB HBM3", false],
    ["RTX 3080", "NVIDIA GeForce RTX 3080 Ti", false],
    ["RTX 4090", "NVIDIA GeForce RTX 4090 Laptop GPU", false],
  ])("%s names a %s: %s", async (typed, gpu, agrees) => {
    const page = await built(project({ yaml: `hardware: {gpu: ${typed}}\n`, capture: rawPage(one(5000, { gpu })) }));
    expect(page.includes("was given as")).toBe(!agrees);
    const yaml = `variants: {baseline: {}, tiled: {hardware: {gpu: ${typed}}}}\n`;
    const { verdict } = await experiment(yaml, runs("baseline", one(1e5, { gpu })), runs("tiled", one(5e4))).result();
    expect(verdict).toBe(agrees ? "faster" : "inconclusive");
  });

  test("traces from GPUs whose names end in a digit get no verdict", async () => {
    const traces = (gpu, ns) =>
      Object.fromEntries(
        [0, 1, 2].map((at) => [
          `${gpu}-${at}.csv`,
          `Start (ns),Duration (ns),GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Device,Name\n1,${ns + at},64,1,1,256,1,1,NVIDIA GeForce RTX ${gpu} (0),k\n`,
        ]),
      );
    expect((await ab(traces(3090, 2e5), traces(4090, 1e5)).run()).out).toContain("the runs differ in GPU");
  });

  test("very different numbers of replay passes get a caution", async () => {
    const replayed = (stem, passes) =>
      runs(stem, one(1e5), JITTER, `==PROF== Profiling "k" - 0: 0%....100% - ${passes}\n`);
    expect((await ab(replayed("a", "1 pass"), replayed("b", "39 passes")).run()).out).toMatch(/took 1 replay.* and 39/);
  });

  test("a label means one launch shape on both sides", async () => {
    const [large, small] = [64, 16].map((blocks) => ({ name: "level", ns: blocks * 1000, grid: `(${blocks}, 1, 1)` }));
    const place = experiment(
      "variants: [tiled, baseline]\n",
      runs("baseline", [large, small]),
      runs("tiled", [small, large]),
      {
        "notes.md": "Cited: {{baseline.level_1.time}}, {{tiled.level_1.time}}, {{tiled.level_1.after}}.",
      },
    );
    expect(await built(place)).toContain("Cited: 64.0 µs, 64.0 µs, 64.0 µs.");
  });
});

describe("statistics", () => {
  const uniform = fc.sample(fc.noBias(fc.integer({ min: 1, max: 1e9 })), { seed: 5, numRuns: 400_000 });
  let drawn = 0;
  const draw = () => uniform[drawn++ % uniform.length] / 1e9;
  const normal = () => Math.sqrt(-2 * Math.log(draw())) * Math.cos(2 * Math.PI * draw());

  test.each([
    [3, 3],
    [3, 20],
    [3, 60],
    [4, 9],
    [5, 5],
  ])("%d runs against %d of one build differ at most 1% of the time", (...counts) => {
    const sample = (length) => ({ values: Array.from({ length }, () => Math.exp(0.3 * normal())), resolution: 0 });
    const trials = Array.from({ length: 3000 }, () => judge(...counts.map(sample), { margin: 0, error: 0.01 }));
    // 30 are expected at exactly 1%, with a deviation of 5.5.
    expect(trials.filter(({ verdict }) => verdict !== "inconclusive").length).toBeLessThan(42);
  });

  test("the total keeps its power among 200 kernels", async () => {
    const kernels = (slow) => Array.from({ length: 200 }, (_, at) => ({ name: `k${at}`, ns: 5e4 * slow }));
    const drift = [0.985, 0.99, 1, 1.01, 1.015];
    expect((await ab(runs("a", kernels(1), drift), runs("b", kernels(1.05), drift)).json()).total.verdict).toBe(
      "slower",
    );
  });

  test.each([
    [JITTER, [1.5, 1.501, 3, 1.499, 1.5], "slower"],
    [JITTER, [1.5, 1.501, 3, 4, 1.499], "slower"],
    [[1, 1.001, 2.5, 0.999, 1], [0.6, 0.601, 0.599, 0.6, 0.6], "faster"],
    [JITTER, [0.6, 0.601, 0.599, 0.6, 1.5], "faster"],
    [JITTER, [0.6, 0.601, 0.599, 1.4, 1.5], "inconclusive"],
  ])("runs of %j against %j are %s", async (before, after, verdict) => {
    expect((await ab(runs("a", one(1e5), before), runs("b", one(1e5), after)).json()).total.verdict).toBe(verdict);
  });

  test.each([
    ["2.00, 2.00, 2.00", "3.00, 3.00, 3.00", "slower"],
    ["2, 2, 2", "3, 3, 3", "inconclusive"],
    ["4.01e-7, 4.02e-7, 4.03e-7", "8.01e-7, 8.02e-7, 8.03e-7", "slower"],
  ])("the figures %s against %s are %s", async (before, after, verdict) => {
    const yaml = `variants: [baseline, tiled]\nendToEnd: {name: time, better: lower, values: {baseline: [${before}], tiled: [${after}]}}\n`;
    const { candidates } = await experiment(yaml, runs("baseline", one(1e5)), runs("tiled", one(1e5))).result();
    expect(candidates[0].workloads[0].endToEnd[0].verdict).toBe(verdict);
  });
});

describe("scores and gates", () => {
  const YAML = "variants: [baseline, new]\nworkloads: [hd]\nresults: r.csv\ncorrectness: {name: score}\n";
  const scored = (rows) =>
    experiment(YAML, runs("baseline-hd", one(1e5)), runs("new-hd", one(5e4)), {
      "r.csv": `variant,workload,score\n${rows}\n`,
    });

  test.each([
    ["baseline,hd,55\nnew,hd,55.0", 0, /score passes/],
    ["baseline,hd,55\nnew,hd,55\nnew,hd1,12", 1, /no digest uses the score on line 4/],
    ["baseline,hd,55\nnew,hd,55\nnwe,hd,12\nnwe,hd,12", 1, /on lines 4 and 5/],
    ["baseline,hd,55\nnew,hd,55\n,hd,12", 1, /on line 4/],
    ["baseline,hd,55\nnew,hd,55\nnew,hd,", 1, /some runs have no score/],
    ["baseline,hd,18446744073709551001\nnew,hd,18446744073709551002", 1, /18446744073709551002 \| 1 \|.*fail/],
    ["baseline,hd,0xffffffffffffff01\nnew,hd,0xFFFFFFFFFFFFFF01", 0, /score passes/],
    ["baseline,hd,1.84467E+19\nnew,hd,1.84467E+19", 1, /has lost its last digits/],
  ])("the rows %j exit with %d", async (rows, code, said) => {
    const { code: actual, out } = await scored(rows).run("compare", "data/0734-blur", "--fail-on", "incorrect");
    expect([actual, out]).toEqual([code, expect.stringMatching(said)]);
  });

  test("rows that another digest uses are no fault", async () => {
    const place = scored("baseline,hd,55\nnew,hd,55\nother,hd,12").write({
      "data/0735-b/run.yaml": `${RUN_YAML}variants: [baseline, other]\nresults: ../0734-blur/r.csv\n`,
    });
    expect((await place.run("compare", "data/0734-blur", "--fail-on", "incorrect")).code).toBe(0);
  });

  test("a gate that could not compare does not pass", async () => {
    const base = runs("a", one(1e5, { gpu: "A" }));
    for (const [candidate, gate, said] of [
      [runs("b", one(1e5, { gpu: "B" })), "slower", "could not be compared"],
      [runs("b", one(1e5)), "incorrect", "no score to check"],
    ])
      expect(await ab(base, candidate).run("--fail-on", gate)).toMatchObject({
        code: 1,
        err: expect.stringContaining(said),
      });
    expect((await project().run("build", "--fail-on", "slower")).code).toBe(1);
  });
});
