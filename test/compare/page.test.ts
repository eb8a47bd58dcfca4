import { describe, expect, test } from "vitest";
import { built, cli, folder, rawPage, shipped } from "../helpers.js";
import { ab, experiment, JITTER, one, runs } from "./experiments.js";

test("a kernel that moved is explained by its cause, and by the metrics that moved", async () => {
  const shared = { compute: 20, memory: 90, l1: 90, dram: 50, sms: 132, bytes: 1e8, idealWavefronts: 4e6 };
  const sides = ab(
    runs("a", one(4e5, { ...shared, wavefronts: 64e6 })),
    runs("b", one(2.8e5, { ...shared, wavefronts: 4e6 })),
  );
  const [kernel] = (await sides.json()).kernels;
  expect(kernel).toMatchObject({ before: { cause: { id: "bank-conflicts" } }, measuredGain: expect.closeTo(0.3) });
  expect(kernel.predictedGain).toBe(kernel.before.cause.gain);
  expect(kernel.after.cause?.id).not.toBe("bank-conflicts");
  const { out } = await sides.run();
  expect(out).toMatch(/predicted from its cause was \d+%, against 30.0% measured.\n.*Before:.*bank conflicts/);
  expect(out).toContain("Moved: Shared wavefronts 64,000,000 → 4,000,000.");
  expect(out).not.toContain("DRAM traffic");
});

test("the headline carries the figure, and a sum has the time of one launch beside it", async () => {
  const { out } = await cli(["compare", shipped("0004-tiled-blur")]);
  expect(out).toMatch(/Verdict\*\*: tiled is .*\*\*32.6% faster\*\* at 1920x1080/);
  expect(out).toContain("| 3 | 53.0 µs | 22.8 µs | 17.7 µs → 7.61 µs |");
});

test("many variants, workloads and regressions make a short page and a small chart", async () => {
  const [variants, workloads] = ["v", "w"].map((stem) => Array.from({ length: 12 }, (_, at) => stem + at));
  const kernels = (ns) => Array.from({ length: 20 }, (_, at) => ({ name: `k${at}`, ns }));
  const place = experiment(
    `variants: [${variants}]\nbaseline: v0\nworkloads: [${workloads}]\n`,
    ...variants.flatMap((variant, at) =>
      workloads.map((workload) => runs(`${variant}-${workload}`, kernels(1e5 * (1 + at)), [1])),
    ),
  );
  const page = await built(place);
  expect(page).toContain("v1 is between **");
  expect(page.split("\n").filter((line) => line.startsWith("|")).length).toBeLessThan(200);
  const [, width, height] = /viewBox="0 0 (\d+) (\d+)"/.exec(place.read("research/assets/0734-blur/ratios.svg"));
  expect([Number(width), Number(height) < 700]).toEqual([420, true]);
});

describe("without captures", () => {
  const fps = (factor) => JITTER.map((jitter) => (1000 * factor * jitter).toFixed(1));
  const yaml = (factor) =>
    `variants: [baseline, tiled]\nendToEnd: {name: fps, better: higher, values: {baseline: [${fps(1)}], tiled: [${fps(factor)}]}}\n`;

  test.each([
    [1.5, "tiled is **50.0% faster** in fps", 0],
    [1, "tiled is the **same** as baseline", 0],
    [0.8, "tiled is **20.0% slower** in fps", 1],
  ])("end-to-end figures %d× apart make a digest", async (factor, said, code) => {
    const place = experiment(yaml(factor));
    expect(await built(place)).toContain(said);
    expect((await place.run("build", "--fail-on", "slower")).code).toBe(code);
  });

  test("scores alone pass their own gate, and no gate on time", async () => {
    const place = experiment("variants: [baseline, tiled]\ncorrectness: {name: s, values: {baseline: 1, tiled: 1}}\n");
    expect((await place.run("build", "--fail-on", "incorrect")).code).toBe(0);
    expect((await place.run("build", "--fail-on", "slower")).code).toBe(1);
  });
});

describe("a reference", () => {
  const scored = (variants, cpu, reference = "cpu") =>
    experiment(
      `variants: [${variants}]\nresults: r.csv\ncorrectness: {name: s, reference: ${reference}}\n`,
      runs("baseline", one(1e5)),
      runs("tiled", one(5e4)),
      { "r.csv": `variant,s\nbaseline,5\ntiled,5\nCPU,${cpu}\n` },
    );

  test.each([
    ["baseline, tiled", 5, "faster"],
    ["baseline, tiled", 6, "incorrect"],
    ["baseline, tiled, cpu", 5, "faster"],
  ])("of the variants %s with a score of %d leaves the candidate %s", async (variants, cpu, verdict) => {
    expect((await scored(variants, cpu).result()).candidates).toMatchObject([{ variant: "tiled", verdict }]);
  });

  test("is named beside the score that fails", async () => {
    expect(await built(scored("baseline, tiled", 6))).toContain("**Incorrect**: s of tiled is 5, where cpu has 6.");
  });

  test("that is misspelt is an error", async () => {
    await expect(scored("baseline, tiled", 5, "cpuu").result()).rejects.toThrow(
      /run.yaml:5: "s" has no figures for "cpuu".*CPU/,
    );
  });

  test("can be the baseline of a single build", async () => {
    const yaml =
      "variants: [cpu, gpu]\nbaseline: cpu\ncorrectness: {name: s, reference: cpu, values: {cpu: 1, gpu: 1}}\n";
    const page = await built(experiment(yaml, runs("gpu", one(1e5))));
    expect(page).toContain("s passes against cpu");
    expect(page).not.toContain("no captures yet");
  });
});

test("a digest of one end-to-end figure counts no kernel time among its figures", async () => {
  const figure = "endToEnd: {name: fps, better: higher, values: {baseline: [100, 101, 102], b: [120, 121, 122]}}";
  const place = folder({
    "data/0734-blur/run.yaml": `title: E\ndate: 2027-01-02\nvariants: [baseline, b]\n${figure}\n`,
  });
  expect(await built(place)).not.toMatch(/figures together|summed time/);
  expect((await place.run("figures", "0734", "launches")).out).not.toMatch(/\b0$/m);
});

test("two files without their sides are told how to name them", async () => {
  const { code, err } = await folder().run("compare", "old.csv", "new.csv");
  expect([code, err]).toEqual([2, expect.stringContaining("--baseline FILE")]);
});

test("a fault that was removed at a roof is named, though it bought nothing", async () => {
  const run = (sectors, pid) =>
    rawPage([{ ns: 1e5, compute: 9, memory: 92, dram: 92, bytes: 1e6 * 32, sectors, neededSectors: 1e6 }], pid);
  const place = folder({ "a.csv": run(3e6, 1), "b.csv": run(1e6, 2) });
  const { out } = await place.run("compare", "--baseline", "a.csv", "--candidate", "b.csv");
  expect(out).toContain(
    "removed uncoalesced access, which cost little time at that roof. The baseline's capture shows that 67% of its sectors",
  );
});
