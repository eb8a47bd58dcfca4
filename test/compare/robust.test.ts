import { describe, expect, test } from "vitest";
import { built, folder } from "../helpers.js";
import { ab, experiment, JITTER, one, runs } from "./experiments.js";

const figure = (name, better, before, after) =>
  built(
    experiment(
      `variants: [baseline, new]\nendToEnd: {name: ${name}, better: ${better}, values: {baseline: [${before}], new: [${after}]}}\n`,
    ),
  );

describe("a run that lies apart", () => {
  test("does not set the headline, and is shown", async () => {
    const page = await figure("ms", "lower", [4986, 18_353, 4986], [1174, 1194, 1199]);
    expect(page).toContain("**4.2× faster**");
    expect(page).toContain("was 18,353 in 1 of its 3 runs, far from the others' 4,986");
  });

  test("does not turn a gain into a loss", async () => {
    const page = await figure("fps", "higher", [6305, 6860, 6361, 6400, 6350], [1676, 7801, 7752, 7790, 7770]);
    expect(page).toContain("**22.4% faster**");
  });

  test("does not move a kernel's time in a report, which names its file", async () => {
    const files = runs("a", one(1e5), [1, 3, 1.002, 0.998]);
    const { out } = await folder(files).run("report", ...Object.keys(files));
    expect(out).toContain("In `a-run2.csv`, `k` took 300.0 µs, far from the other runs' 100.0 µs");
  });
});

test("wild runs are too noisy to tell, with no interval", async () => {
  const page = await figure("fps", "higher", [10, 900, 100], [400, 12, 70]);
  expect(page).toContain("(fps is too noisy to tell)");
  expect(page).not.toMatch(/any change from|\d to \d/);
});

test.each([
  ["syncs", "lower", "4.0× lower"],
  ["stalls/s", "lower", "4.0× lower"],
  ["hits", "higher", "4.0× lower"],
  ["frame_ms", "lower", "4.0× faster"],
  ["tokens/s", "higher", "4.0× slower"],
])("%s, where %s is better, is %s", async (name, better, words) => {
  const page = await figure(name, better, [400, 401, 399], [100, 100, 100]);
  expect(page).toContain(`**${words}** in`);
  expect(/faster|slower/.test(page.split(/^## (?:Sources|Findings)/m)[0])).toBe(
    !words.endsWith("lower") || words.endsWith("slower"),
  );
});

describe("another clock", () => {
  const at = (stem, cycles, ghz, more = {}) =>
    Object.assign(
      {},
      ...JITTER.map((jitter, run) =>
        runs(`${stem}${run}`, one((cycles * jitter) / ghz, { cycles: Math.round(cycles * jitter), ...more }), [1]),
      ),
    );

  test.each([
    ["equal cycles at a slower one", 1e5, 1.55, {}, "same", 0],
    ["equal cycles at a far slower one", 1e5, 1.2, {}, "same", 0],
    ["many more cycles at a faster one", 1.24e5, 1.87, {}, "slower", 1],
    ["more cycles in equal time, with busy SMs", 1.1e5, 1.87, { compute: 85 }, "slower", 1],
    ["more cycles in equal time, at DRAM's roof", 1.1e5, 1.87, { dram: 90 }, "same", 0],
    ["more cycles in equal time, with no counter to tell", 1.1e5, 1.87, {}, "inconclusive", 1],
    ["equal cycles in more time, at DRAM's roof", 1e5, 1.55, { dram: 90 }, "slower", 1],
  ])("%s", async (_, cycles, ghz, counters, verdict, code) => {
    const sides = ab(at("a", 1e5, 1.7, counters), at("b", cycles, ghz, counters));
    expect((await sides.json()).total.verdict).toBe(verdict);
    expect(await sides.run("--fail-on", "slower")).toMatchObject({ code, out: expect.stringContaining("**Clock**") });
  });
});

test("one cold launch does not turn a loss into a gain, but a long launch on both sides is work", async () => {
  const launches = (first, others) => [first, ...Array(9).fill(others)].map((us) => ({ ns: 1000 * us }));
  const cold = await ab(runs("a", launches(900, 100)), runs("b", launches(130, 130))).run("--fail-on", "slower");
  expect(cold).toMatchObject({ code: 1, out: expect.stringMatching(/is \*\*inconclusive.*the change \+30.0%/s) });
  expect((await ab(runs("a", launches(900, 100)), runs("b", launches(400, 100))).json()).verdict).toBe("faster");
});

test.each([
  [
    [1, 1.001, 0.999, 4, 4.1],
    [1.6, 1.601, 1.599, 1.6, 1.602],
  ],
  [
    [1, 1.4, 0.8],
    [1.5, 3, 2.2],
  ],
])("runs of %j against %j do not pass the gate", async (before, after) => {
  expect((await ab(runs("a", one(1e5), before), runs("b", one(1e5), after)).run("--fail-on", "slower")).code).toBe(1);
});

test("two runs far apart are too noisy to tell", async () => {
  expect((await ab(runs("a", one(1e5), [1, 1.001]), runs("b", one(1e5), [0.78, 1.6])).run()).out).toContain(
    "(kernel time is too noisy to tell)",
  );
});

test("a total over other launch counts is given beside its missing verdict", async () => {
  const sides = ab(runs("a", one(1e5)), runs("b", [...one(1e5), { name: "extra", ns: 4e5 }]));
  expect((await sides.run()).out).toContain("**inconclusive** (kernel time +400.0%, over other launch counts)");
});

test.each([
  ["hides a loss", [1500, 100], [700, 130], "inconclusive", 1],
  ["only dilutes a gain", [900, 100], [900, 50], "faster", 0],
  ["is equal", [900, 100], [900, 100], "same", 0],
])("a cold launch on both sides that %s", async (_, before, after, verdict, code) => {
  const launches = ([first, others]) => [first, ...Array(9).fill(others)].map((us) => ({ ns: 1000 * us }));
  const sides = ab(runs("a", launches(before)), runs("b", launches(after)));
  const gated = await sides.run("--fail-on", "slower");
  expect([(await sides.json()).verdict, gated.code]).toEqual([verdict, code]);
  expect(gated.out.includes("on both sides, a launch of")).toBe(code === 1);
});

test("a long launch in the middle of every run is work, so shortening it is a gain", async () => {
  const levels = (us) => [20, 20, 20, us, 20, 20].map((one) => ({ ns: 1000 * one }));
  expect((await ab(runs("a", levels(900)), runs("b", levels(20))).json()).verdict).toBe("faster");
});

test("noise fails no candidate whose every run is faster", async () => {
  const sides = ab(runs("a", one(1e5), [1.5, 3, 2.2]), runs("b", one(1e5), [1, 1.4, 0.8]));
  expect(await sides.run("--fail-on", "slower")).toMatchObject({ code: 0, out: expect.stringContaining("too noisy") });
});

test("the page says when the verdict counts runs that the figure leaves out", async () => {
  const page = async (jitter) => (await ab(runs("a", one(1e5)), runs("b", one(9e4), jitter)).run()).out;
  expect(await page([1, 1.001, 0.999, 3.3, 3.31])).toContain("the verdict count those runs");
  expect(await page([1, 1.001, 0.999, 1, 3.31])).not.toContain("count those runs");
});
