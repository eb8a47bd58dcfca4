import { describe, expect, test } from "vitest";
import { diagnosedRows } from "../../scripts/score/labelled-set.js";
import { built, cli, fixture, folder, json, project, quoted, rawPage, shipped } from "../helpers.js";

const byName = async (file) =>
  Object.fromEntries((await json(["report", file])).kernels.map((kernel) => [kernel.name, kernel]));
const ids = (kernel) => kernel.causes.map(({ id }) => id);
const diagnosed = async (launch, ...options) =>
  (await folder({ "a.csv": rawPage([{ ns: 100_000, ...launch }]) }).json("report", "a.csv", ...options)).kernels[0];

const captures = {
  zoo: {
    full: shipped("0001-kernel-zoo/full.raw.csv"),
    lesser: [
      shipped("0001-kernel-zoo/full.details.csv"),
      fixture("diagnose/planted/zoo-basic.raw.csv.gz"),
      fixture("diagnose/planted/zoo-basic.details.csv.gz"),
    ],
  },
  planted: {
    full: fixture("diagnose/planted/full.raw.csv.gz"),
    lesser: [fixture("diagnose/planted/full.details.csv.gz"), fixture("diagnose/planted/basic.raw.csv.gz")],
  },
  subtle: {
    full: fixture("diagnose/planted/subtle-full.raw.csv.gz"),
    lesser: [fixture("diagnose/planted/subtle-full.details.csv.gz")],
  },
};
const twins = (await diagnosedRows(fixture("diagnose/planted"))).filter(({ causes }) => causes.length > 0);
const ROOFS = {
  zoo: { dram_roof: "dram", fp64_roof: "fp64" },
  planted: { read_roof: "dram", double_roof: "fp64" },
  subtle: { fill_roof: "dram", triad_roof: "dram", fp32_roof: "fp32" },
};
const FULL_UNITS = {
  zoo: [
    ["l2_roof", "l2", "reuse"],
    ["alu_roof", "alu", "integer-math"],
    ["sfu_roof", "sfu", "slow-math"],
  ],
  planted: [["exp_roof", "sfu", "slow-math"]],
  subtle: [["imad_roof", "fmaHeavy", "integer-math"]],
};
const WAITS_FOR_LOADS = ["memory-latency", "narrow-access"];
const IN_BASIC = ["small-grid", "registers", "shared-memory", "block-size", "tail-wave"];

describe.each(Object.keys(captures))("%s", async (program) => {
  const full = await byName(captures[program].full);
  const lesser = [];
  for (const file of captures[program].lesser) lesser.push(await byName(file));
  const own = twins
    .filter(({ captures: [file] }) => captures[program].full === fixture(`diagnose/planted/${file}`))
    .map(({ name, causes, gain }) => [name, causes[0], gain]);

  test.each(own)("%s: %s", (name, cause) => {
    expect(ids(full[name])[0]).toBe(cause);
    if (cause !== "atomics" && !WAITS_FOR_LOADS.includes(cause))
      expect(ids(full[`${name}_fixed`])).not.toContain(cause);
    // With fewer counters, silence is right and a wrong cause is not.
    const allowed = IN_BASIC.includes(cause)
      ? [cause]
      : [cause, undefined, ...(["atomics", "narrow-access"].includes(cause) ? ["memory-latency"] : [])];
    for (const kernels of lesser) expect(allowed).toContain(ids(kernels[name])[0]);
  });

  test("estimated gains are near those of the twins", () => {
    const errors = own.map(([name, , gain]) => Math.abs(full[name].causes[0].gain - gain)).sort((a, b) => a - b);
    expect(errors[Math.floor(errors.length / 2)]).toBeLessThan(program === "zoo" ? 0.03 : 0.06);
    expect(errors.at(-1)).toBeLessThan({ zoo: 0.09, planted: 0.25, subtle: 0.15 }[program]);
  });

  test.each(Object.entries(ROOFS[program]))("%s is at the %s roof, with no cause", (name, unit) => {
    expect(full[name]).toMatchObject({ unit, honestRoof: true });
    for (const kernels of [full, ...lesser]) expect(ids(kernels[name])).toEqual([]);
  });

  test.each(FULL_UNITS[program])("%s fills %s, which is no honest roof: %s", (name, unit, id) => {
    expect(full[name]).toMatchObject({ unit, honestRoof: false, causes: [{ id }] });
  });
});

describe("classes", () => {
  test.each([
    [{ compute: 85 }, "compute-bound"],
    [{ dram: 85 }, "memory-bound"],
    [{ compute: 30, dram: 30, waves: 5 }, "unknown"],
    [{ compute: 30, memory: 30, waves: 5 }, "latency-bound"],
    [{ compute: 30, memory: 30, waves: 0.96 }, "latency-bound"],
    [{ compute: 30, waves: 0.3 }, "launch-starved"],
    [{ compute: 30, memory: 30, grid: "(200, 1, 1)" }, "unknown"],
    [{ compute: 1, grid: "(1, 1, 1)" }, "launch-starved"],
    [{ compute: 70, memory: 65 }, "balanced"],
    [{ compute: 70, memory: 55 }, "compute-bound"],
    [{ compute: 97, memory: 97 }, "memory-bound"],
  ])("%j is %s", async (launch, expected) => {
    expect((await diagnosed(launch)).class).toBe(expected);
  });

  test("device facts come from the capture, then from the user", async () => {
    const launch = { compute: 10, grid: "(20, 1, 1)" };
    expect((await diagnosed(launch)).class).toBe("unknown");
    expect((await diagnosed(launch, "--sms", "128")).class).toBe("launch-starved");
    expect((await diagnosed({ ...launch, sms: 16 }, "--sms", "128")).residency.sms).toBe(16);
  });

  test("an override shows its reason, and thresholds come from the config", async () => {
    const page = await built(
      project({
        yaml: "overrides: {kernel: small_grid, class: Balanced, reason: It overlaps with a copy}\n",
        "ncu-digest.yaml": "thresholds: {roof: 95}\n",
      }),
    );
    expect(page).toContain(
      "`small_grid` is shown as balanced, where the figures give launch-starved. The author's reason: It overlaps with a copy",
    );
    expect(page).not.toContain("with DRAM at");
  });
});

describe("advice", () => {
  test("a library's kernel gets advice on the call alone", async () => {
    const report = await json(["report", shipped("0002-transformer-step")]);
    expect(report.kernels[0]).toMatchObject({ class: "compute-bound", unit: "tensor", causes: [] });
    expect(new Set(report.kernels.filter(({ origin }) => origin === "library").flatMap(ids))).toEqual(
      new Set(["library-call"]),
    );
    expect(report.recommendations.map(({ id }) => id)).toEqual(["pointwise", "library-call", "foreach", "small-grid"]);
    expect(report.ranges.at(-1)).toMatchObject({ name: null, share: expect.closeTo(45, 0) });
  });

  test("a kernel with a sliver of the time, or too little to print, gets no paragraph", async () => {
    const capture = rawPage([
      { name: "large", ns: 1e8, compute: 90 },
      { name: "sliver", ns: 1e5, compute: 5, waves: 0.1 },
      { name: "sliver2", ns: 0, compute: 5, waves: 0.1 },
    ]);
    const { out } = await folder({ "a.csv": capture }).run("report", "a.csv");
    expect(out.split("### Observations")[1].split("###")[0]).not.toContain("sliver");
  });

  test("kernels that are each too small to advise share the change that helps them all", async () => {
    const strided = { ns: 5e4, compute: 10, memory: 85, dram: 30, l1: 85, sectors: 8e6, neededSectors: 1e6 };
    const advice = async (count) => {
      const shapes = Array.from({ length: count }, (_, at) => ({ ...strided, grid: `(${9000 + at}, 1, 1)` }));
      const place = folder({ "a.csv": rawPage([{ name: "large", ns: 9e6, compute: 9, dram: 90 }, ...shapes]) });
      return (await place.json("report", "a.csv")).recommendations;
    };
    expect(await advice(1)).toEqual([]);
    expect(await advice(20)).toMatchObject([{ id: "uncoalesced", share: expect.closeTo(10) }]);
  });

  test("a roof gets its way past even when the capture cannot show that the work is needed", async () => {
    const { out } = await folder({ "a.csv": rawPage([{ ns: 1e5, compute: 9, memory: 90, dram: 90 }]) }).run(
      "report",
      "a.csv",
    );
    expect(out).toContain("**First change**: `k` is at the roof of DRAM, so only moving fewer bytes helps");
    expect(out).toContain("cannot show whether all of that work is needed. If it is, only moving fewer bytes");
    expect((await diagnosed({ compute: 9, memory: 90 })).unchecked).not.toContain("slow-math");
  });

  test("fusion gets no gain where nothing shows that the kernels compute little", async () => {
    const place = folder({ "a.csv": rawPage(["first", "second"].map((name) => ({ name, ns: 9000 }))) });
    expect((await place.json("report", "a.csv")).recommendations).toMatchObject([{ id: "chain", gain: null }]);
  });

  test("a basic capture says what it cannot show, and how to collect it", async () => {
    const { out } = await cli(["report", fixture("input/raw.csv")]);
    expect(out).toMatch(/cannot show or rule out .*uncoalesced access.* or \d+ more/);
    expect(out).toContain("--kernel-name 'regex:^(small_grid|smem_limited|dram_roof)$' ./app");
  });
});

describe("five lessons", () => {
  const occupancy = (args) => json(["occupancy", ...args.split(" ")]);

  test("small grids starve a large GPU, and a register cap cannot bind under one wave", async () => {
    const launches = [
      { name: "dwt", block: "n/a", grid: "(5, 21, 1)", waves: 0.83, theoretical: 50, compute: 12 },
      { name: "cm_line", grid: "(8, 5, 3)", waves: 0.23, theoretical: 33.3, compute: 29.7, registers: 114 },
      { name: "den_scale", grid: "(1, 132, 3)", waves: 0.26, theoretical: 100, compute: 7.5 },
      { name: "den_s123", grid: "(1, 67, 3)", waves: 0.13, theoretical: 100, compute: 5.3 },
      { name: "cm_fused", grid: "(1, 67, 3)", waves: 0.17, theoretical: 75, compute: 35.4, registers: 56 },
    ];
    const place = folder({
      "a.csv": rawPage(launches.map((launch) => ({ block: "(128, 1, 1)", cc: "8.9", sms: 128, ...launch }))),
    });
    const { kernels, notices } = await place.json("report", "a.csv");
    expect(kernels.map((kernel) => `${kernel.name} ${kernel.class} ${ids(kernel)}`)).toEqual(
      launches.map(({ name }) => `${name} launch-starved small-grid${name === "cm_line" ? ",registers" : ""}`),
    );
    expect(notices).toMatchObject([{ id: "waves-disagree", kernel: "dwt" }]);
    const { out } = await place.run("report", "a.csv");
    expect(out).toContain("cannot bind while the grid is under one wave");
    expect(out).toContain("capture's order");
  });

  test("fewer registers raise occupancy and lower the waves", async () => {
    const at = (registers) => occupancy(`--cc 8.9 --threads 128 --sms 128 --blocks 8640 --registers ${registers}`);
    expect(await at(56)).toMatchObject({ percent: 75, waves: 7.5 });
    expect(await at(48)).toMatchObject({ percent: expect.closeTo(83.3, 1), waves: 6.75 });
  });

  test("a busy ALU is a pipe limit, FMA can halve FP32 instructions, and a GPU is full at one wave", async () => {
    const rule = (name, text) => quoted([0, "correlate", "8.6", "S", "", "", "", name, text]);
    const capture = [
      quoted([
        "ID",
        "Kernel Name",
        "CC",
        "Section Name",
        "Metric Name",
        "Metric Unit",
        "Metric Value",
        "Rule Name",
        "Rule Description",
      ]),
      rule("HighPipeUtilization", "ALU is the highest-utilized pipeline (83.6%)"),
      rule("FPInstructions", "executes 1781720 fused and 979381685 non-fused FP32"),
    ];
    const { out } = await folder({ "a.csv": capture.join("\n") }).run("report", "a.csv", "--sms", "28");
    expect(out).toContain("compute-bound, with the integer and logic pipe (ALU) at 83.6% of peak");
    expect(out).toContain("1,781,720 fused and 979,381,685 non-fused FP32 instructions. FMA would save up to 50%");
    expect(out).toMatch(/full at 43,008 threads \(28 SMs × 1,536\).*batching stops helping/);
  });

  test("short kernels of one shape are fused, and those that spill or hoard shared memory are split", async () => {
    const { recommendations } = await json(["report", shipped("0003-imaging-baseline/baseline-1920x1080-run1.csv")]);
    expect(recommendations[0]).toMatchObject({ id: "chain", kernels: ["gain", "offset", "clamp01"], savedLaunches: 6 });
    const { out } = await cli(["report", captures.zoo.full]);
    expect(out).toMatch(/local memory traffic of `spill`.*smaller tiles, or split the kernel/);
    expect(out).toMatch(/shared memory of `smem_limited`.*smaller tiles.*split a fused kernel/);
  });

  test("an early GPU runs out of registers, and a Bayer kernel diverges", async () => {
    expect(await occupancy("--cc 1.1 --threads 256 --registers 14")).toMatchObject({
      percent: expect.closeTo(66.7, 1),
      limiters: ["registers"],
    });
    expect(await occupancy("--cc 1.2 --threads 256 --registers 14")).toMatchObject({ percent: 100 });
    const place = folder({
      "a.csv":
        "method,gputime,threadblocksizeX,threadblocksizeY,stasmemperblock,regperthread,occupancy,branch,divergent_branch\nbayer,4166.11,16,16,32,14,0.667,81600,24000\n",
    });
    const { out } = await place.run("report", "a.csv", "--cc", "1.1");
    expect(out).toContain("29% of its branches diverge");
    expect(out).toContain("limited to 66.7% by registers");
    expect((await place.json("report", "a.csv", "--cc", "1.2")).notices).toMatchObject([
      { id: "occupancy-disagrees", expected: 100 },
    ]);
  });
});
