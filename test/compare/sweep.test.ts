import { describe, expect, test } from "vitest";
import { built, folder, PAGE, rawPage } from "../helpers.js";
import { experiment, runs } from "./experiments.js";

const standings = ({ points }) =>
  Object.fromEntries(points.map(({ parameters, standing }) => [Object.values(parameters).join(), standing]));

/** A capture whose launches each have `ranges`, outermost first. */
function ranged(launches, pid = 1) {
  const [header, units, ...rows] = rawPage(launches, pid).trimEnd().split("\n");
  const cell = ({ ranges = [] }) =>
    `7 ${[ranges]
      .flat()
      .map((name) => `""<default domain>:${name}:none:none:none:none:none:none""`)
      .join(" ")}`;
  return `${header},"thread Domain:Push/Pop_Range"\n${units},""\n${rows.map((row, at) => `${row},"${cell(launches[at])}"\n`).join("")}`;
}

const report = (launches) => folder({ "a.csv": ranged(launches) }).json("report", "a.csv");

describe("NVTX ranges", () => {
  test.each([
    ["BM=# BN=8"],
    ["BM=#,BN=8"],
    ["BM: #, BN: 8, maxnreg: None"],
    ["matmul BM=#"],
    ["matmul: BM=#"],
    ["matmul[BM=#]"],
    ["ns::matmul(BM = #; BN = 8)"],
    ["{'BM': #, 'BN': 8}"],
    ["autotune|BM=#|rep=#"],
    ["BM=#|aten::mm, seq = #, op_id = #, sizes = [[4, 4]]"],
  ])("%s names a setting, though the launch shapes are equal", async (form) => {
    const launch = (size, ns) => ({ ranges: form.replaceAll("#", size).split("|"), ns });
    const { sweeps, kernels } = await report([launch(32, 90_000), launch(64, 50_000)]);
    expect(sweeps.map(({ best }) => best)).toEqual([{ BM: "64" }]);
    expect(kernels.map(({ label }) => label)).toEqual(["k BM=32", "k BM=64"]);
  });

  test.each(["step=#", "iter: #", "lap=#", "batch_idx=#", "evaluate_function: Add#"])(
    "%s is no sweep, and splits no kernel",
    async (form) => {
      const launches = [0, 1, 2, 3].map((at) => ({ ns: 50_000 + at * 100, compute: 10 * at, registers: 32 }));
      const found = await report(launches.map((launch, at) => ({ ...launch, ranges: form.replace("#", at) })));
      expect(found.sweeps).toEqual([]);
      expect(found.kernels).toEqual((await report(launches)).kernels);
    },
  );

  test("values that count up are a sweep when the launches differ", async () => {
    const { sweeps } = await report([1, 2, 3].map((at) => ({ ranges: `p=${at}`, ns: 50_000 - at, registers: at })));
    expect(standings(sweeps[0])).toEqual({ 1: "tied", 2: "tied", 3: "best" });
  });

  test("a knob that counts up is a sweep, even in a capture of durations alone", async () => {
    const { sweeps } = await report([2, 3, 4].map((at) => ({ ranges: `num_stages=${at}`, ns: 50_000 - at })));
    expect(sweeps[0].best).toEqual({ num_stages: "4" });
  });

  test("a counter inside each setting is one setting's launches", async () => {
    const launches = [32, 64].flatMap((size) =>
      [0, 1, 2].map((lap) => ({ ranges: `BM=${size} lap=${lap}`, ns: size * 1e3 })),
    );
    const { sweeps } = await report(launches);
    expect(sweeps[0].points.map(({ parameters, launches }) => [parameters, launches])).toEqual([
      [{ BM: "32" }, 3],
      [{ BM: "64" }, 3],
    ]);
  });

  test("two builds that each hold a sweep are compared setting by setting", async () => {
    const build = (ns, pid) =>
      ranged(
        [
          { ranges: "BM=32", ns: 90_000 },
          { ranges: "BM=64", ns },
        ],
        pid,
      );
    const place = folder({ "a.csv": build(50_000, 1), "b.csv": build(200_000, 2) });
    const { kernels, sweeps } = await place.json("compare", "--baseline", "a.csv", "--candidate", "b.csv");
    expect(kernels[0]).toMatchObject({ label: "k BM=64", verdict: "slower" });
    expect(sweeps.map(({ variant, best }) => [variant, best.BM])).toEqual([
      ["baseline", "64"],
      ["candidate", "32"],
    ]);
  });

  test("many launches in one run are still one run, and more of them cost a setting nothing", async () => {
    const repeat = (count, launch) => Array(count).fill(launch);
    const { sweeps } = await report([
      ...repeat(40, { ranges: "BM=32", ns: 50_000 }),
      ...repeat(30, { ranges: "BM=64", ns: 55_000 }),
      ...repeat(12, { ranges: "BM=128", ns: 150_000 }),
    ]);
    expect(standings(sweeps[0])).toEqual({ 32: "best", 64: "tied", 128: "slower" });
  });

  test("separate runs tell close settings apart", async () => {
    const run = (at) => [32, 64].map((size) => ({ ranges: `BM=${size}`, ns: 50_000 + size * 100 + at * 10 }));
    const files = Object.fromEntries([1, 2, 3, 4, 5].map((at) => [`${at}.csv`, ranged(run(at), at)]));
    const { sweeps } = await folder(files).json("report", ...Object.keys(files));
    expect(standings(sweeps[0])).toEqual({ 32: "best", 64: "slower" });
  });

  test("a problem's size is a workload, and not a setting that wins by being small", async () => {
    const launch = (n, size, ns) => ({ ranges: [`N=${n}`, `BM=${size}`], ns });
    const launches = [launch(512, 32, 1e4), launch(512, 64, 3e4), launch(4096, 32, 9e5), launch(4096, 64, 4e5)];
    const { sweeps } = await report(launches);
    expect(sweeps.map(({ workload, best }) => [workload, best.BM])).toEqual([
      ["N=512", "32"],
      ["N=4096", "64"],
    ]);
    const { out } = await folder({ "a.csv": ranged(launches) }).run("report", "a.csv");
    expect(out).toContain("the best setting changes. It is `BM=32` at N=512 and `BM=64` at N=4096");
  });

  test("a failed launch is shown as failed, and spoils no other setting", async () => {
    const { sweeps } = await report([
      { ranges: "BM=32", ns: 90_000 },
      { ranges: "BM=64", ns: 50_000 },
      { ranges: "BM=128", ns: "nan", grid: "(0, 0, 0)" },
    ]);
    expect(standings(sweeps[0])).toEqual({ 32: "slower", 64: "best", 128: "failed" });
  });

  test("a chunk size is not ranked by the time of one launch", async () => {
    const chunks = (count, ns) => Array(count).fill({ ranges: `chunks=${count}`, grid: `(${8000 / count}, 1, 1)`, ns });
    const { sweeps } = await report([...chunks(1, 80_000), ...chunks(8, 20_000)]);
    expect(sweeps[0]).toMatchObject({ best: { chunks: "1" }, per: "run" });
  });

  const launched = (count, ranges, ns, more = {}) => Array(count).fill({ ranges, ns, ...more });

  test("chunks of one job on a fixed grid are added up, even where the last is a part one", async () => {
    const { sweeps } = await report(
      [1, 3, 16].flatMap((c) => launched(Math.ceil(16 / c), `chunk=${c}`, 8e3 + c * 5e3)),
    );
    expect(sweeps[0].points[0]).toMatchObject({ parameters: { chunk: "16" }, standing: "best", timeNs: 88_000 });
  });

  test("where launches may be repeats or parts, and that decides it, the page gives both answers", async () => {
    const launches = (more) => [...launched(16, "way=fine", 13_000, more), ...launched(1, "way=whole", 88_000, more)];
    const { out } = await folder({ "a.csv": ranged(launches({})) }).run("report", "a.csv");
    expect(out).toContain("One launch is shortest with `way=fine`, and their sum with `way=whole`.");
    expect((await report(launches({}))).sweeps[0].best).toBeNull();
    expect((await report(launches({ bytes: 1e6 }))).sweeps[0].best).toEqual({ way: "fine" });
  });

  test("one cold launch does not sink the best setting, and is shown", async () => {
    const launches = [...launched(1, "BM=32", 9e5), ...launched(4, "BM=32", 5e4), ...launched(5, "BM=64", 1e5)];
    const { out } = await folder({ "a.csv": ranged(launches) }).run("report", "a.csv");
    expect(out).toContain("**Best setting**: `BM=32`, where `k` takes 50.0 µs a launch.");
    expect(out).toContain("a launch of 900.0 µs with `BM=32`");
  });

  test("a warm-up launch in the first range is not a part of its job", async () => {
    const launches = [...launched(2, "BM=32", 5e4), ...launched(1, "BM=64", 9e4), ...launched(1, "BM=128", 9e4)];
    expect((await report(launches)).sweeps[0].best).toEqual({ BM: "32" });
  });

  test("a long launch that every setting has is part of the work", async () => {
    const setting = (name, long, short) => [...launched(1, name, long), ...launched(3, name, short)];
    const { sweeps } = await report([...setting("BM=32", 9e5, 5e4), ...setting("BM=64", 5e5, 6e4)]);
    expect(sweeps[0].best).toEqual({ BM: "64" });
  });

  test("set-up in the first range is not charged to its setting", async () => {
    const launches = [
      { name: "fill", ranges: "BM=32", ns: 9e5 },
      ...launched(3, "BM=32", 5e4),
      ...launched(3, "BM=64", 1e5),
    ];
    expect((await report(launches)).sweeps[0]).toMatchObject({ kernel: "k", best: { BM: "32" } });
  });

  test("the range in which the program crashed is not the best", async () => {
    const capture = ranged([...launched(3, "BM=32", 9e4), ...launched(1, "BM=64", 1e4)]);
    const place = folder({ "a.csv": `==ERROR== The application returned an error code (11).\n${capture}` });
    expect(standings((await place.json("report", "a.csv")).sweeps[0])).toEqual({ 32: "best", 64: "failed" });
  });
});

describe("run.yaml", () => {
  const GRID = "parameters:\n  tile: 8, 16, 32\n  block: [128, 256]\n";
  const TIMES = { "8,128": 90, "8,256": 70, "16,128": 50.1, "16,256": 50, "32,128": 200 };
  const captures = (name = () => "blur") =>
    Object.entries(TIMES).map(([key, us], at) => {
      const [tile, block] = key.split(",");
      // A far larger kernel, whose noise favours the first setting.
      const load = { name: "load", ns: 5e7 + at * 1e5 };
      return runs(`tile${tile}-block${block}`, [
        load,
        { name: name(tile, block), ns: us * 1000, block: `(${block}, 1, 1)`, registers: tile * 4 },
      ]);
    });
  const EXPECTED = {
    "16,256": "best",
    "16,128": "tied",
    "8,256": "slower",
    "8,128": "slower",
    "32,128": "slower",
    "32,256": "not-run",
  };

  test.each([
    ["blur", () => "blur"],
    ["blur", (tile) => `void blur<${tile}>(float *)`],
    ["blur_*", (tile, block) => `blur_${tile}x${block}`],
  ])("judges %s and not the total", async (kernel, name) => {
    const { sweeps } = await experiment(GRID, ...captures(name)).result();
    expect(sweeps[0].kernel).toBe(kernel);
    expect(standings(sweeps[0])).toEqual(EXPECTED);
  });

  test("`tuned` names the kernel", async () => {
    const { sweeps } = await experiment(`${GRID}tuned: load\n`, ...captures()).result();
    expect(sweeps[0]).toMatchObject({ kernel: "load", best: { tile: "8", block: "128" }, alsoMoved: ["blur"] });
  });

  test("the page, the index and citations call a setting by its values", async () => {
    const notes = "Use {{sweep.best}} ({{sweep.best.time}}), not {{sweep.tile32-block128.time}}.\n";
    const place = experiment(GRID, ...captures(), { "notes.md": notes });
    const page = await built(place);
    expect(page).toContain("Use `tile=16 block=256` (50.0 µs), not 200.0 µs.");
    expect(page).toContain("| 256 | 70.0 µs | **50.0 µs** (best) | *not run* |");
    expect(page).toMatch(/1\.80× as long as with `tile=16`\. The capture cannot tell why.* Registers 64 → 32/);
    expect(page).toContain("4.0× as long as with `tile=16`. **Cause: register use**");
    expect(page).toContain("**Slowest** of the 6: `tile=32 block=128` takes 4.0× as long as the best");
    expect(page).toContain("| 128 | 90.0 µs | 50.1 µs (tied) | 200.0 µs |");
    expect(page).toContain("may lie at `block` above 256,");
    expect(place.read("research/index.md")).toContain("`blur` is fastest with **`tile=16 block=256`**");
    expect(place.read(`research/${/\((\S+sweep\.svg)\)/.exec(page)[1]}`)).toContain(">4.0</text>");
  });

  test("a baseline is compared with the best setting alone", async () => {
    const { candidates } = await experiment(`${GRID}baseline: tile8-block128\n`, ...captures()).result();
    expect(candidates.map(({ variant }) => variant)).toEqual(["tile16-block256"]);
  });

  test("each workload has its own best setting, and the baseline meets that one", async () => {
    const times = {
      "tile8-small": 10,
      "tile16-small": 5,
      "tile32-small": 20,
      "tile8-large": 90,
      "tile16-large": 70,
      "tile32-large": 40,
    };
    const sets = Object.entries(times).map(([stem, us]) => runs(stem, [{ ns: us * 1e4 }]));
    const place = experiment(
      "parameters: { tile: [8, 16, 32] }\nworkloads: [small, large]\nbaseline: tile8\n",
      ...sets,
    );
    expect((await place.run("build", "--fail-on", "slower")).code).toBe(0);
    expect(place.read(PAGE)).toContain("`tile=16` at small and `tile=32` at large");
    expect(place.read(PAGE)).toContain("**The baseline**, `tile=8`, takes 2.3× as long");
  });

  const scored = (scores) =>
    experiment(
      `parameters: { tile: [8, 16, 32] }\ncorrectness: { name: sum, values: ${JSON.stringify(scores)} }\n`,
      ...[8, 16, 32].map((tile) => runs(`tile${tile}`, [{ ns: tile * 10_000 }])),
    ).result();

  test("a wrong result is never the best, even if it comes first", async () => {
    const { sweeps } = await scored({ tile8: 1, tile16: 7, tile32: 7 });
    expect(standings(sweeps[0])).toEqual({ 8: "incorrect", 16: "best", 32: "slower" });
  });

  test("no setting is the best while none is known to be right", async () => {
    expect((await scored({ tile8: 1, tile16: 2, tile32: 3 })).sweeps[0].best).toBeNull();
  });

  test("a setting whose only launch failed is shown as failed", async () => {
    const failed = { "tile64-run1.csv": rawPage([{ ns: "nan", grid: "(0, 0, 0)" }]) };
    const place = experiment("parameters: { tile: [8, 64] }\n", runs("tile8", [{ ns: 1e4 }]), failed);
    expect(await built(place)).toContain("**Not ranked**: `tile=64` failed to launch.");
  });

  /** A sweep of one parameter, from each value's launches. */
  const swept = (name, values, launches, yaml = "", jitter = undefined) =>
    experiment(
      `parameters: { ${name}: [${values}] }\n${yaml}`,
      ...values.map((value) => runs(`${name}${value}`, launches(value), jitter)),
    );
  const sweepOf = async (place) => (await place.result()).sweeps[0];
  const grid = (blocks) => `(${blocks}, 1, 1)`;

  test("a setting that capture gave up on is not the best, whatever its earlier runs took", async () => {
    const yaml = 'variants: { tile64: { description: "Failed to run: illegal memory access" } }\n';
    const page = await built(swept("tile", [16, 32, 64], (tile) => [{ ns: 2e6 / tile }], yaml));
    expect(page).toContain("**Best setting**: `tile=32`");
    expect(page).toContain("`tile=64` failed (Failed to run: illegal memory access).");
  });

  test.each([
    [35_000, "1"],
    [350_000, "1"],
    [5_000, "4"],
  ])("a reduction of %i ns after a split counts", async (reduce, split) => {
    const launches = (parts) => [
      { name: "gemm", grid: grid(132 * parts), ns: 120_000 - 20_000 * Math.log2(2 * parts) },
      ...(parts > 1 ? [{ name: "reduce", ns: reduce * Math.log2(parts) }] : []),
    ];
    expect((await sweepOf(swept("split", [1, 2, 4], launches))).best).toEqual({ split });
  });

  test("a setting that never launched the tuned kernel does not win by it", async () => {
    const launches = (block) => [
      { name: "load", ns: 5e5 },
      ...(block < 2048 ? [{ name: "blur", ns: 1e7 / block }] : []),
    ];
    expect(standings(await sweepOf(swept("block", [128, 256, 2048], launches)))).toEqual({
      128: "slower",
      256: "best",
      2048: "not-run",
    });
  });

  test.each([
    ["nothing accounts for it", "", 55_000, "incomplete"],
    ["another kernel took its work over", "", 130_000, "best"],
    ["run.yaml vouches for it", "sameWork: true\n", 55_000, "best"],
    [
      "a score vouches for it",
      "correctness: { name: sum, values: { block128: 7, block256: 7, block1024: 7 } }\n",
      55_000,
      "best",
    ],
  ])("a setting that lacks a kernel, where %s", async (_, yaml, ns, standing) => {
    const launches = (block) =>
      block < 1024
        ? [
            { name: "rows", grid: grid(256_000 / block), ns: 50_000 },
            { name: "cols", grid: grid(256_000 / block), ns: 100_000 + 50 * block },
          ]
        : [{ name: "rows", grid: grid(250), ns }];
    expect(standings(await sweepOf(swept("block", [128, 256, 1024], launches, yaml)))[1024]).toBe(standing);
  });

  const FPS = "endToEnd: { name: fps, better: higher, values: { tile16: [840, 841, 839], tile64: [360, 361, 359] } }\n";

  test("the fastest kernels are not the best where the program is slower", async () => {
    const place = swept("tile", [16, 64], (tile) => [{ ns: 2e5 - tile * 1e3 }], FPS);
    expect((await sweepOf(place)).best).toBeNull();
    expect(await built(place)).toContain("but fps is 840.0 with `tile=16` against 360.0 with `tile=64`.");
  });

  test("the program's speed chooses among kernels that tie", async () => {
    expect((await sweepOf(swept("tile", [16, 64], (tile) => [{ ns: 2e5 - tile }], FPS))).best).toEqual({ tile: "16" });
  });

  test.each([
    ["sum", [42.5, 0, 0], null, "nothing shows which is right"],
    ["sum", [42.5, 7, 7], { tile: "64" }, "the score that most settings have is taken as right"],
    ["max_error", [42.5, 0, 0], { tile: "64" }, "taken as right"],
    ["max_error", [0, 37, 37], null, "nothing shows which is right"],
    ["sum", [42.5, "nan", "nan"], { tile: "16" }, "failed a correctness score, whatever their speed.\n"],
  ])("without a reference, the page says how a %s of %j was judged", async (name, [a, b, c], best, words) => {
    const yaml = `correctness: { name: ${name}, values: { tile16: ${a}, tile32: ${b}, tile64: ${c} } }\n`;
    const place = swept("tile", [16, 32, 64], (tile) => [{ ns: 2e5 - tile * 1e3 }], yaml);
    expect((await sweepOf(place)).best).toEqual(best);
    expect(await built(place)).toContain(words);
  });

  test.each([
    ["points", (n) => ({ ns: 2e4 + 100 * n })],
    ["num_blocks", (n) => ({ ns: 100 * n })],
    ["splits", (n) => ({ grid: grid(n), ns: 100 * n })],
  ])("%s is perhaps a size", async (name, launch) => {
    const sweep = await sweepOf(swept(name, [100, 200, 400], (n) => [launch(n)]));
    expect(sweep).toMatchObject({ best: null, sizes: [{ name, isCertain: false }] });
  });

  test("of two runs, a cold one is left out and shown", async () => {
    const sets = [runs("tile8", [{ ns: 5e4 }], [9, 1]), runs("tile16", [{ ns: 9e4 }], [1, 1.01])];
    const { points } = await sweepOf(experiment("parameters: { tile: [8, 16] }\n", ...sets));
    expect(points[0]).toMatchObject({ parameters: { tile: "8" }, outliers: [450_000] });
  });

  test.each([
    ["threads and time", (n) => ({ grid: grid(n), ns: n * 100 }), true],
    ["threads and bytes, on a GPU that is not full", (n) => ({ grid: grid(n), bytes: n * 1e3, ns: 5e3 + n }), true],
    ["threads, and time a little", (n) => ({ grid: grid(n), ns: 5e3 + 2 * n }), false],
    ["time alone", (n) => ({ ns: n * 100 }), false],
  ])("a parameter that %s follow is not ranked", async (_, launch, isCertain) => {
    const sweep = await sweepOf(swept("bodies", [100, 200, 400], (n) => [{ name: "load", ns: 5e6 }, launch(n)]));
    expect(sweep).toMatchObject({ best: null, sizes: [{ name: "bodies", isCertain }] });
  });

  test.each([
    ["more threads save time", (n) => ({ grid: grid(n), ns: 1e7 / n }), "400"],
    ["more threads move the same bytes", (n) => ({ grid: grid(n), bytes: 1e6, ns: 5e4 + 20 * n }), "100"],
    ["the time has a trough", (n) => ({ ns: n === 200 ? 1e4 : n * 200 }), "200"],
  ])("a parameter is ranked where %s", async (_, launch, lanes) => {
    expect((await sweepOf(swept("lanes", [100, 200, 400], (n) => [launch(n)]))).best).toEqual({ lanes });
  });

  test("`sizes` settles what the data cannot", async () => {
    const place = (yaml) => swept("gap", [1, 2, 4], (gap) => [{ ns: gap * 1e4 }], yaml);
    expect(await built(place(""))).toContain("`gap` may set the amount of work, since the time follows it");
    expect((await sweepOf(place("sizes: []\n"))).best).toEqual({ gap: "1" });
  });

  test("each size has its own best setting, and the baseline meets only that of its own size", async () => {
    const sets = [100, 400].flatMap((n) =>
      [4, 8].map((unroll) => runs(`cells${n}-unroll${unroll}`, [{ grid: grid(n), ns: (n * 4000) / unroll }])),
    );
    const yaml = "parameters: { cells: [100, 400], unroll: [4, 8] }\nbaseline: cells100-unroll4\n";
    const { sweeps, candidates } = await experiment(yaml, ...sets).result();
    expect(sweeps.map(({ workload, best }) => `${workload} ${best.unroll}`)).toEqual(["cells=100 8", "cells=400 8"]);
    expect(candidates.map(({ variant }) => variant)).toEqual(["cells100-unroll8"]);
  });

  test("a setting from another GPU is not ranked", async () => {
    const sets = [8, 16, 32].map((tile) => runs(`tile${tile}`, [{ ns: tile * 1e4, cc: tile === 8 ? "8.9" : "9.0" }]));
    const { sweeps } = await experiment("parameters: { tile: [8, 16, 32] }\n", ...sets).result();
    expect(standings(sweeps[0])).toEqual({ 8: "not-comparable", 16: "best", 32: "slower" });
  });

  test.each([
    ["variants: { a: { parameters: { tile: 8 } }, b: { parameters: { tlie: 16 } } }", "the same parameters"],
    ["variants: { a: { parameters: { tile: 8 } }, b: { parameters: { Tile: 8.0 } } }", "a is tile=8 too"],
    ["variants: { a: { parameters: { tile: 8 } }, b: { parameters: { tile: 16 } } }\ntuned: kk", 'no kernel "kk"'],
  ])("refuses %s", async (yaml, reason) => {
    const { code, err } = await experiment(yaml, runs("a", [{ ns: 1e4 }]), runs("b", [{ ns: 2e4 }])).run("build");
    expect([code, err]).toEqual([2, expect.stringContaining(reason)]);
  });

  test("200 settings stay one screen of findings", async () => {
    const values = (count) => Array.from({ length: count }, (_, at) => 8 * (at + 1));
    const sets = values(20).flatMap((a) =>
      values(10).map((b) => runs(`x${a}-y${b}`, [{ ns: 1e4 + ((a * 37 + b * 11) % 201) * 300 }], [1])),
    );
    const place = experiment(`parameters: { x: [${values(20)}], y: [${values(10)}] }\n`, ...sets);
    const page = await built(place, PAGE);
    expect(
      page
        .replace(/<details[\s\S]*?<\/details>/g, "")
        .split("\n")
        .filter(Boolean).length,
    ).toBeLessThan(60);
    expect(page.match(/^\| `x=/gm)).toHaveLength(200);
  });
});
