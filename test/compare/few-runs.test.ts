import { describe, expect, test } from "vitest";
import { built } from "../helpers.js";
import { ab, experiment, JITTER, one, runs, verdicts } from "./experiments.js";

const once = (stem, launches) => runs(stem, launches, [1]);

describe("few runs", () => {
  test.each([
    ["30% in time and cycles", { ns: 1e5, cycles: 1e5 }, { ns: 1.3e5, cycles: 1.3e5 }, "slower", "cycles"],
    ["15% in time and cycles", { ns: 1e5, cycles: 1e5 }, { ns: 1.15e5, cycles: 1.15e5 }, "inconclusive", "cycles"],
    ["a halved clock", { ns: 1e5, cycles: 1e5 }, { ns: 2e5, cycles: 1e5 }, "inconclusive", "cycles"],
    ["30% with no cycles", { ns: 1e5 }, { ns: 1.3e5, cycles: 1.3e5 }, "inconclusive", "time"],
    ["60% with no cycles", { ns: 1.6e5 }, { ns: 1e5 }, "faster", "time"],
    ["half of a 2 µs kernel", { ns: 2000, cycles: 2000 }, { ns: 3000, cycles: 3000 }, "inconclusive", "cycles"],
    [
      "5× at another clock",
      { ns: 5e5, cycles: 5e5, clock: 1e9 },
      { ns: 1e5, cycles: 1.3e5, clock: 1.3e9 },
      "faster",
      "cycles",
    ],
  ])("one run a side: %s", async (_, before, after, verdict, of) => {
    const { total } = await ab(once("a", [before]), once("b", [after])).json();
    expect(total).toMatchObject({ verdict, basis: "bound", bound: { of }, interval: null });
  });

  test("the page gives the figure, marks it and states the bound", async () => {
    const { out } = await ab(once("a", one(1e5)), once("b", one(1.97e6))).run();
    expect(out).toContain("candidate is **19.7× slower** (from single runs)\n");
    expect(out).toContain("a verdict needs a change of over 1.51× in time");
  });

  test.each([1, 2, 3].flatMap((before) => [1, 2, 3].map((after) => [before, after])))(
    "%d noisy runs against %d still show a threefold change",
    async (before, after) => {
      const noise = [1, 1.3, 0.8];
      const sides = ab(runs("a", one(1e5), noise.slice(0, before)), runs("b", one(3e5), noise.slice(0, after)));
      expect((await sides.json()).total.verdict).toBe("slower");
    },
  );

  test.each([
    [JITTER, 1, 0],
    [JITTER, 1.2, 1],
    [[1], 1, 1],
    [[1], 0.2, 0],
  ])("against stored runs of %j, one run at %d× leaves the gate with %d", async (stored, factor, code) => {
    const sides = ab(runs("a", one(1e5), stored), once("b", one(1e5 * factor)));
    expect((await sides.run("--fail-on", "slower")).code).toBe(code);
  });
});

describe("renames", () => {
  const launches = (names, ns) => names.split(" ").map((name) => ({ name: `${name}(int)`, ns }));
  const sides = (before, after) => ab(runs("a", launches(before, 1e5)), runs("b", launches(after, 5e4)));

  test.each([
    ["the only one left", "a k z", "a k_v2 z", ["k → k_v2"]],
    ["two versions", "a naive_mm z", "a mmTiled z", ["naive_mm → mmTiled"]],
    ["all that ran", "old", "new", ["old → new"]],
    ["another job in the same place", "a checksum z", "a encode z", []],
    ["another level of a template", "a k<0> k<1> z", "a k<1> k<2> z", []],
    ["one template", "k<1> j<1>", "k<2> j<2>", ["j<1> → j<2>", "k<1> → k<2>"]],
    ["a template beside a fusion", "k<1> x y", "k<2> xy", ["k<1> → k<2>"]],
    ["two left on each side", "a b", "c d", []],
    ["two forms of a template", "k<1> k<2>", "k<3> k<4>", []],
    ["a fusion", "a x y z", "a xyz", []],
    ["a fusion under one member's template", "a k<1> y", "a k<2>", []],
    ["a fusion that takes another's launches", "x add add", "xadd add", []],
    ["windows that start apart", "k<1> a b", "a b k<2>", []],
    ["windows that start apart in a loop", "init a b", "b c a", []],
  ])("%s", async (_, before, after, labels) => {
    const { kernels } = await sides(before, after).json();
    expect(kernels.flatMap(({ renamed, label }) => (renamed ? [label] : [])).sort()).toEqual(labels);
  });

  test("the page says so, and pairs overrides it", async () => {
    expect((await sides("a k", "a k_v2").run()).out).toContain("`k` with `k_v2`, the only kernel left on each side");
    expect((await sides("a old", "a new").run()).out).toContain("`--pair old=new`");
    expect(verdicts(await sides("a old", "a new").json("--pair", "a+old=new"))).toEqual({
      "a + old → new": "faster",
      a: "added",
    });
  });

  test("one launch that does the work of many is no regression", async () => {
    const looped = ab(runs("a", launches("step step step step", 1e5)), runs("b", launches("loop", 2e5)));
    expect(verdicts(await looped.json())).toEqual({ "step → loop": "inconclusive" });
    expect(verdicts(await looped.json("--same-work"))).toEqual({ "step → loop": "faster" });
  });

  test("a rename does not hide another input", async () => {
    const sized = (name, blocks) => [
      { name, ns: 1e7, bytes: 100 },
      { name: "blur", ns: blocks * 10, grid: `(${blocks}, 1, 1)`, bytes: blocks * 1000 },
    ];
    const { total } = await ab(runs("a", sized("old", 8000)), runs("b", sized("new", 2000))).json();
    expect(total.reason).toBe("not-comparable");
  });

  test("notes cite it by either name", async () => {
    const notes = { "notes.md": "Cited: {{tiled.old.before}}, {{tiled.new.after}}." };
    const sets = [runs("baseline", launches("old", 1e5)), runs("tiled", launches("new", 5e4))];
    expect(await built(experiment("variants: [baseline, tiled]\n", ...sets, notes))).toContain("100.0 µs, 50.0 µs.");
  });
});
