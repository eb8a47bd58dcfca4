import { describe, expect, test } from "vitest";
import { judge } from "../../src/compare/judge.js";
import { built, cli, json, PAGE, rawPage, shipped } from "../helpers.js";
import { ab, experiment, JITTER, one, runs, verdicts } from "./experiments.js";

describe("the rule", () => {
  const sample = (values) => ({ values, resolution: 0 });
  const standard = { margin: 2, error: 0.01 / 0.95 };

  test("the interval is Welch's, on logarithms", () => {
    // Each side's logarithms have a deviation of 0.01; Student's t at 99.5% with 4 degrees of freedom is 4.6041.
    const side = (centre) => sample([-0.01, 0, 0.01].map((offset) => Math.exp(centre + offset)));
    const half = 4.6041 * 0.01 * Math.sqrt(2 / 3);
    expect(judge(side(0), side(0.1), standard).interval).toEqual([
      expect.closeTo(Math.exp(0.1 - half), 5),
      expect.closeTo(Math.exp(0.1 + half), 5),
    ]);
  });

  test.each([
    [1.05, JITTER, "slower", null],
    [0.95, JITTER, "faster", null],
    [1.01, JITTER, "same", null],
    [1.019, JITTER, "inconclusive", "near-margin"],
    [1.05, [0.8, 0.9, 1, 1.1, 1.25], "inconclusive", "noise"],
    [1.1, [1], "slower", null],
    [1.1, [1, 1.01], "slower", null],
  ])("a ratio of %d over runs of %j is %s", (ratio, noise, verdict, reason) => {
    expect(judge(sample(JITTER), sample(noise.map((factor) => factor * ratio)), standard)).toMatchObject({
      verdict,
      reason,
    });
  });

  test("identical runs one timer step apart are no proof", () => {
    const stepped = (ns) => ({ values: [ns, ns, ns], resolution: 32 });
    expect(judge(stepped(1024), stepped(1056), standard).verdict).toBe("inconclusive");
  });
});

describe("pairing", () => {
  const kernel = (name, ns, blocks = 100) => ({ name, ns, grid: `(${blocks}, 1, 1)` });

  test("by name across a change of shape, by shape within a name, and the rest added or removed", async () => {
    const before = runs("a", [
      kernel("blur", 9e4),
      kernel("level", 8e4, 64),
      kernel("level", 2e4, 16),
      kernel("old", 1e4),
      kernel("older", 1e4),
    ]);
    const after = runs("b", [
      kernel("blur", 5e4, 25),
      kernel("level", 3e4, 16),
      kernel("level", 8e4, 64),
      kernel("new", 1e4),
    ]);
    expect(verdicts(await ab(before, after).json())).toEqual({
      blur: "faster",
      "level #1": "same",
      "level #2": "slower",
      old: "removed",
      older: "removed",
      new: "added",
    });
  });

  test("across a change of parameters", async () => {
    const result = await ab(
      runs("a", [kernel("k(float *)", 1e5)]),
      runs("b", [kernel("k(const float *, int)", 1.3e5)]),
    ).json();
    expect(verdicts(result)).toEqual({ "k(float *) → k(const float *, int)": "slower" });
  });

  test("a kernel on one side only is named at the top, and one in two pairs is an error", async () => {
    const sides = ab(runs("a", [kernel("k", 1e5), kernel("j", 5e4)]), runs("b", [kernel("k", 1e5)]));
    expect((await sides.run()).out).toMatch(/Unpaired kernels.*Removed: `j` \(50.0 µs\).*same kernel filter/);
    expect((await sides.run("--pair", "k=k", "--pair", "j=k")).err).toContain("a kernel that an earlier pair has");
  });

  test("explicit groups, and a misspelt member", async () => {
    const fused = ab(
      runs("a", [kernel("gain(int)", 1e4), kernel("offset(int)", 1e4)]),
      runs("b", [kernel("tone(int)", 1e4)]),
    );
    expect((await fused.json("--pair", "gain+offset=tone")).kernels).toMatchObject([
      { label: "gain + offset → tone", verdict: "faster", ratio: expect.closeTo(0.5) },
    ]);
    expect((await fused.run("--pair", "gian=tone")).err).toContain('no kernel "gian". Did you mean "gain"?');
  });
});

describe("no verdict", () => {
  const base = runs("a", one(1e5, { gpu: "NVIDIA H200", bytes: 1e6 }));
  const copy = Object.fromEntries(Object.entries(base).map(([name, text]) => [`copy-${name}`, text]));
  test.each([
    ["another GPU", runs("b", one(5e4, { gpu: "NVIDIA H100" })), /differ in GPU \(NVIDIA H200 against NVIDIA H100\)/],
    ["another compute capability", runs("b", one(5e4, { cc: "8.9" })), /differ in compute capability/],
    ["another tool", { "b.csv": "method,gputime\nk,50.5\n" }, /differ in profiler/],
    [
      "runs that differ in their launches",
      { ...runs("b", one(5e4)), ...runs("c", [{ ns: 5e4 }, { ns: 5e4, name: "j" }], [1]) },
      /differ in their launches/,
    ],
    ["a smaller problem", runs("b", one(5e4, { grid: "(5000, 1, 1)", bytes: 5e5 })), /different amount of work/],
    ["more frames", runs("b", [{ ns: 1e5 }, { ns: 1e5 }]), /different amount of work/],
    ["the same runs on both sides", copy, /the same run, given twice/],
    ["failed launches", runs("b", [{ ns: 5e4 }, { ns: 5e4, grid: "(0, 0, 0)" }]), /failed or have no duration/],
  ])("for %s", async (_, candidate, reason) => {
    expect(await ab(base, candidate).json()).toMatchObject({
      verdict: "inconclusive",
      total: { reason: "not-comparable", interval: null },
    });
    expect((await ab(base, candidate).run()).out).toMatch(reason);
  });

  test("for another clock setting, while an unknown one is only stated", async () => {
    const free = runs("baseline", one(1e5), JITTER, "==WARNING== Note: Running with unmodified GPU clocks.\n");
    const yaml = (setting) => `variants:\n  baseline:\n  tiled: {${setting}}\n`;
    expect(
      (await experiment(yaml("profiler: {clock-control: base}"), free, runs("tiled", one(5e4))).result()).verdict,
    ).toBe("inconclusive");
    expect(await built(experiment(yaml(""), free, runs("tiled", one(5e4))))).toMatch(
      /is \*\*50.0% faster\*\*[\s\S]*Not recorded for both sides.*clock control/,
    );
  });

  test("coarser threads that move the same bytes are the same work", async () => {
    expect((await ab(base, runs("b", one(5e4, { grid: "(2500, 1, 1)", bytes: 1e6 }))).json()).verdict).toBe("faster");
    expect((await ab(base, runs("b", one(5e4, { grid: "(2500, 1, 1)" }))).json("--same-work")).verdict).toBe("faster");
  });

  test("for one run a side, however many launches it has", async () => {
    const launches = (times, registers) =>
      rawPage(times.map((ns) => ({ ns, registers, cc: "8.9", block: "(128, 1, 1)", grid: "(8, 1080, 1)" })));
    const place = experiment(
      `hardware: {sms: 128}\nvariants: [baseline, optimized]
endToEnd: {name: fps, better: higher, values: {baseline: [1003, 1062, 1472], optimized: [1100, 1103, 1071]}}
correctness: {name: vmaf, absolute: 0.00005, values: {baseline: 22.976090, optimized: 22.976090}}\n`,
      {
        "baseline.csv": launches([135_600, 136_200, 138_300], 56),
        "optimized.csv": launches([138_840, 140_500, 140_540], 48),
      },
    );
    const page = await built(place);
    expect(page).toContain(
      "| optimized | +2.4%, inconclusive | fps too noisy to tell | vmaf passes | **inconclusive** |",
    );
    expect(page).toContain("135.6 µs to 138.3 µs → 138.8 µs to 140.5 µs");
    expect(page).toContain("| 56 → 48 | 9 → 10 | 75.0% → 83.3% | 7.50 → 6.75 |");
    expect(page).toContain("do not prove that the outputs are equal bit for bit");
  });
});

describe("the overall verdict", () => {
  const twoSizes = (small, jitter = JITTER) =>
    experiment(
      "variants: [baseline, tiled]\nworkloads: [small, large]\n",
      runs("baseline-small", one(1e4)),
      runs("baseline-large", one(1e6)),
      runs("tiled-small", one(small), jitter),
      runs("tiled-large", one(5e5)),
    );

  test("a win never hides another workload's regression, or its doubt", async () => {
    expect((await twoSizes(1e4).result()).verdict).toBe("faster");
    expect((await twoSizes(2e4).result()).verdict).toBe("mixed");
    expect((await twoSizes(1e4, [0.8, 1, 1.3]).result()).verdict).toBe("inconclusive");
  });

  test.each([
    ["absolute: 0.1", 1.1, "faster"],
    ["absolute: 0.1", 1.11, "incorrect"],
    ["relative: 5%", 1.04, "faster"],
    ["", 1.0001, "incorrect"],
  ])("with {%s}, one score of %d makes it %s", async (tolerance, score, verdict) => {
    const yaml = `variants: [baseline, tiled]\ncorrectness: {name: s, values: {baseline: 1, tiled: [1, ${score}]}, ${tolerance}}\n`;
    expect((await experiment(yaml, runs("baseline", one(1e5)), runs("tiled", one(5e4))).result()).verdict).toBe(
      verdict,
    );
  });

  test.each([
    [
      "fails on a workload with no captures",
      "baseline,s,1\ntiled,s,1\nbaseline,l,2\ntiled,l,77",
      /tiled is \*\*incorrect/,
    ],
    ["is NaN", "baseline,s,1\ntiled,s,1\ntiled,s,-nan", /tiled is \*\*incorrect[\s\S]*not a number/],
    ["is missing", "baseline,s,1\ntiled,small,77", /is \*\*inconclusive[\s\S]*a side has no score/],
    [
      "varies in the baseline too",
      "baseline,s,1.5\nbaseline,s,1.7\ntiled,s,1.7",
      /is \*\*inconclusive[\s\S]*baseline's own runs differ/,
    ],
    ["passes where it was run", "baseline,s,1\ntiled,s,1", /is \*\*50.0% faster\*\* at s \(not run at l\)/],
  ])("a score that %s", async (_, rows, expected) => {
    const yaml = "variants: [baseline, tiled]\nworkloads: [s, l]\nresults: e.csv\ncorrectness: {name: score}\n";
    const results = { "e.csv": `variant,workload,score\n${rows}\n` };
    expect(
      await built(
        experiment(
          yaml,
          runs("baseline-s", one(1e5)),
          runs("baseline-l", one(1e6)),
          runs("tiled-s", one(5e4)),
          results,
        ),
      ),
    ).toMatch(expected);
  });

  test("faster kernels do not outweigh end-to-end runs that are few but all worse", async () => {
    const yaml = (values) =>
      `variants: [baseline, tiled]\nendToEnd: {name: ms, better: lower, values: {baseline: ${values}, tiled: [30, 31]}}\n`;
    const sides = [runs("baseline", one(1e5)), runs("tiled", one(5e4))];
    expect((await experiment(yaml("[20, 21]"), ...sides).result()).verdict).toBe("inconclusive");
    expect((await experiment(yaml("[10, 11]"), ...sides).result()).verdict).toBe("mixed");
    await expect(experiment(yaml("[1,003, 1,062]"), ...sides).result()).rejects.toThrow(
      /run.yaml:4: a comma inside a number/,
    );
  });

  test("a variant does not take the runs of one whose name starts alike", async () => {
    const place = experiment(
      "variants: [baseline, jit, jit-runtime]\n",
      runs("baseline", one(1e5)),
      runs("jit", one(1e5)),
      runs("jit-runtime", one(5e4)),
    );
    expect((await place.result()).candidates.map(({ verdict }) => verdict)).toEqual(["faster", "same"]);
  });

  test("results come from a CSV as a spreadsheet saves it", async () => {
    const rows = JITTER.flatMap((factor, run) => [
      `Baseline;${run};${(10 * factor).toFixed(2)}`,
      `tiled;${run};${(20 * factor).toFixed(2)}`,
    ]);
    const results = `\ufeffLatency\r\n\r\nVariant;Run;Latency (ms)\r\n${rows.join("\r\n").replaceAll(".", ",")}`;
    const place = experiment(
      "variants: [baseline, tiled]\nresults: e.csv\nend_to_end: {name: latency, better: lower}\n",
      runs("baseline", one(1e5)),
      runs("tiled", one(5e4)),
      { "e.csv": results },
    );
    expect(await place.result()).toMatchObject({
      verdict: "mixed",
      candidates: [{ workloads: [{ endToEnd: [{ verdict: "slower", ratio: expect.closeTo(2) }] }] }],
    });
    place.write({ "data/0734-blur/e.csv": results.replace("tiled;1", "tield;1") });
    expect((await place.run("build")).err).toContain(
      'e.csv:7: this row is not used, since no digest has the variant "tield"',
    );
  });

  test("a sweep is ranked, with its ties", async () => {
    const place = experiment(
      "variants: [64, 128, 256, 512]\nbaseline: 64\n",
      runs("64", one(1e5)),
      runs("128", one(6e4)),
      runs("256", one(6.02e4)),
      runs("512", one(8e4)),
    );
    const { rankings } = await place.result();
    expect(rankings[0].places.map(({ variant, tiedWith }) => [variant, tiedWith])).toEqual([
      ["128", ["256"]],
      ["256", ["128"]],
      ["512", []],
      ["64", []],
    ]);
    expect(await built(place, PAGE)).toContain("| 1 | 128 | 60.0 µs | 0.600 | 256 |");
  });

  test("the shipped comparisons", async () => {
    const [tiled, ldg, truncated] = [
      await json(["compare", shipped("0004-tiled-blur")]),
      await json(["compare", shipped("0005-ldg-loads")]),
      await json(["compare", shipped("0007-truncated-blur")]),
    ];
    expect([tiled.verdict, ldg.verdict, truncated.verdict, truncated.total.verdict]).toEqual([
      "faster",
      "same",
      "incorrect",
      "faster",
    ]);
    expect(tiled.candidates[0].workloads[0].kernels[0]).toMatchObject({
      label: "blur<17, 0>",
      verdict: "slower",
      ratio: expect.closeTo(2.15, 1),
    });
    expect([ldg, tiled].map(({ candidates }) => candidates[0].workloads[0].sameBinary)).toEqual([true, false]);
  });

  test.each([
    ["0004-tiled-blur", "incorrect", 0],
    ["0004-tiled-blur", "slower", 1],
    ["0005-ldg-loads", "inconclusive", 0],
    ["0007-truncated-blur", "slower", 1],
  ])("%s with --fail-on %s exits with %d", async (name, gate, code) => {
    expect((await cli(["compare", shipped(name), "--fail-on", gate])).code).toBe(code);
  });
});
