import { describe, expect, test } from "vitest";
import { experiment, runs } from "../compare/experiments.js";
import { built, folder } from "../helpers.js";
import { around, google } from "./files.js";

const fps = (values) => `endToEnd: { name: fps, better: higher, values: ${JSON.stringify(values)} }\n`;
const pair = (before, after) => `variants: [old, new]\n${fps({ old: before, new: after })}`;

describe("one build", () => {
  const FROM_FILE = "results: r.csv\nendToEnd: { name: fps, better: higher }\n";

  test.each([
    ["a list", fps([648, 650, 100, 652]), {}],
    ["a list for its workload", `workloads: [sd]\n${fps({ sd: [648, 650, 100, 652] })}`, {}],
    ["a lone column", FROM_FILE, { "r.csv": "fps\n648\n650\n100\n652\n" }],
    ["a file with a title", FROM_FILE, { "r.csv": "Our fps\nrun;fps\n1;648\n2;650\n3;100\n4;652\n" }],
    ["a file with no variant in its rows", FROM_FILE, { "r.csv": "variant,fps\n,648\n,650\n,100\n,652\n" }],
  ])("its speeds in %s make a digest, which shows the run that lies apart", async (_, yaml, files) => {
    expect(await built(experiment(yaml, files))).toContain("| **650.0** | 648 to 652 | 4 | 100 |");
  });

  test("the rows of several builds are not pooled", async () => {
    const { code, err } = await experiment(FROM_FILE, { "r.csv": "variant,fps\na,1\nb,2\n" }).run("build");
    expect([code, err]).toEqual([2, expect.stringContaining("variants: [a, b]")]);
  });

  test("notes alone make a digest, unless it had captures", async () => {
    const notes = { "notes.md": "No data yet.\n" };
    expect(await built(experiment("", notes))).toContain("No data yet.");
    expect((await experiment("profiler: { clockControl: none }\n", notes).run("build")).code).toBe(2);
  });
});

test("the page leads with variants by workloads and a chart, and names each variant's hardware", async () => {
  const values = { old: { sd: around(600), hd: around(50) }, new: { sd: around(900), hd: around(80) } };
  const place = experiment(
    `hardware: { gpu: A, sms: 10 }\nvariants: { old: {}, new: { hardware: { gpu: B } } }\nworkloads: [sd, hd]\n${fps(values)}`,
  );
  const page = await built(place);
  expect(page).toContain(
    "## Summary\n\n| Variant | fps at sd | fps at hd |\n| --- | --: | --: |\n| old | 600.0 | 50.0 |",
  );
  expect(page).toContain("- **Hardware of old**: A, 10 SMs\n- **Hardware of new**: B\n");
  expect(page).toContain("**50.0% faster**");
  expect(place.read("research/assets/0734-blur/speeds.svg")).toContain(">900.0</text>");
});

describe("targets", () => {
  const WRONG = "correctness: { name: sum, values: { old: 1, new: 2 } }\n";

  test.each([
    ["1.3x", pair(around(100), around(140)), "met"],
    ["1.3× or better", pair(around(100), around(120)), "not met"],
    ["1.3", pair([100, 90, 110], [135, 150, 120]), "not shown"],
    ["1.3x", pair([100], [140]), "not shown"],
    ["1.3x", pair([100], [900]), "met"],
    ["1.3x", pair(around(100), around(200)) + WRONG, "not met"],
    ["{ atLeast: 50 fps }", fps([55, 56, 57]), "met"],
    ["{ atLeast: 60 }", fps(around(56)), "not met"],
    ["{ atMost: 2 s }", "endToEnd: { name: time, unit: ms, better: lower, values: [1900, 1901, 1902] }\n", "met"],
  ])("%s with %s is %s, on the page, in a citation and at the gate", async (target, yaml, outcome) => {
    const place = experiment(`${yaml}target: ${target}\n`, { "notes.md": "It is {{target}}.\n" });
    const page = await built(place);
    expect(page).toMatch(new RegExp(`\\*\\*Target\\*\\* .*: \\*\\*${outcome}\\*\\*[\\s\\S]*It is ${outcome}\\.`));
    expect((await place.run("build", "--require-target")).code).toBe(outcome === "met" ? 0 : 1);
  });

  test("a target may be a kernel's, and a workload that was not run leaves it open", async () => {
    const sets = [runs("old-sd", [{ ns: 2e5 }]), runs("new-sd", [{ ns: 1e5 }]), runs("old-hd", [{ ns: 9e5 }])];
    const yaml = "variants: [old, new]\nworkloads: [sd, hd]\ntarget: { figure: k, speedup: 1.5x }\n";
    const place = experiment(yaml, ...sets);
    expect((await place.result()).targets.map(({ outcome }) => outcome)).toEqual(["met", "not shown"]);
    expect((await place.run("compare", "data/0734-blur", "--require-target")).code).toBe(1);
  });

  test("a gate with no target fails", async () => {
    expect((await experiment(pair([1], [2])).run("build", "--require-target")).code).toBe(1);
  });

  test.each([
    ["30%", "so give a factor"],
    ["{ figure: fsp, speedup: 2 }", 'no figure "fsp"'],
    ["{ atLeast: 5 ms }", "fps is not in ms"],
    ["{ name: ship }", "one of speedup"],
  ])("%s is refused", async (target, reason) => {
    const { code, err } = await experiment(`${pair([1], [2])}target: ${target}\n`).run("build");
    expect([code, err]).toEqual([2, expect.stringContaining(reason)]);
  });
});

test("a candidate is not faster while one of its benchmarks newly fails", async () => {
  const files = (side, us, more) =>
    around(us).map((time, run) => [
      `${side}${run}.json`,
      google([
        { name: "a", real_time: time, time_unit: "us" },
        { name: "b", real_time: 200 + run, time_unit: "us", ...more },
      ]),
    ]);
  const verdict = async (more) => {
    const place = folder(Object.fromEntries([...files("old", 100), ...files("new", 50, more)]));
    const [old, fresh] = ["old", "new"].map((side) => files(side, 1).map(([name]) => name));
    return (await place.run("compare", "--baseline", ...old, "--candidate", ...fresh)).out.match(/Verdict\*\*: .*/)[0];
  };
  expect(await verdict({})).toContain("faster**");
  expect(await verdict({ error_occurred: true })).toContain("**inconclusive**");
});
