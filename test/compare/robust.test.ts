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
