import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { cli, fixture, folder, json, quoted, rawPage, read, textOf } from "../helpers.js";

const form = (name) => textOf(fixture(`input/${name}`));
const live = form("live-stdout.csv");
const times = (run) => run.kernels.map(({ name, launches, totalNs }) => [name, launches, totalNs]);

describe("one report in each of ncu's forms", () => {
  test.each([
    "raw.csv",
    "base-units.csv",
    "metric-names.csv",
    "label-name.csv",
    "details-all.csv",
    "summary.csv",
    "de_DE.csv",
    "de_CH.csv",
    "en_IN.csv",
    "fr_FR.csv",
    "ncu-2020.csv",
    "excel-semicolons.csv",
    "text-page.txt",
  ])("%s", async (name) => {
    const report = await json(["report", fixture(`input/${name}`)]);
    const [grid, shared, roof] = report.kernels;
    expect(report.launches).toBe(3);
    expect(report.kernels.map((kernel) => [kernel.name, kernel.class, kernel.causes[0]?.id])).toEqual([
      ["small_grid", "launch-starved", "small-grid"],
      ["smem_limited", "latency-bound", "shared-memory"],
      ["dram_roof", "memory-bound", undefined],
    ]);
    expect(grid.totalNs / 1_018_656).toBeCloseTo(1, 2);
    expect(grid.metrics).toMatchObject({ cycles: 2_016_924, registers: 16, sms: 132 });
    expect(grid.metrics.memory).toBeCloseTo(2.36, 2);
    expect(shared.metrics.dynamicShared).toBeCloseTo(102_400);
    expect([roof.unit, roof.residency.blocks]).toEqual(["dram", 65_536]);
  });
});

describe("as people save a capture", () => {
  const [header, ...rows] = live.split("\n").filter((line) => line.startsWith('"'));
  test.each([
    ["with a byte-order mark and CRLF", `\ufeff${live.replaceAll("\n", "\r\n")}`],
    ["with CR alone", live.replaceAll("\n", "\r")],
    ["from PowerShell", Buffer.from(`\ufeff${live.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["as UTF-16BE", Buffer.from(`\ufeff${live}`, "utf16le").swap16()],
    ["gzipped", gzipSync(live)],
    ["with blank rows and no last line ending", live.replaceAll("\n", "\n\n").trimEnd()],
    ["with tabs", live.replaceAll('","', '"\t"').replaceAll('",\n', '"\n')],
    ["with an upper-case header", [header.toUpperCase().replaceAll('","', ' ","'), ...rows].join("\n")],
    ["with output after the table", `${live}1,2,3\nTraceback:\n  File "x.py", line 1\n"done\n42\n`],
    [
      "sorted by metric",
      [header, ...rows.toSorted((a, b) => a.split('","')[12].localeCompare(b.split('","')[12]))].join("\n"),
    ],
    ["with a line break in a rule's text", live.replace("This kernel grid is", "This kernel\n\ngrid is")],
  ])("%s", async (_, content) => {
    const figures = async (text) =>
      (await read(text)).kernels.map(({ name, totalNs, metrics }) => [name, { totalNs, metrics }]);
    expect(Object.fromEntries(await figures(content))).toEqual(Object.fromEntries(await figures(live)));
  });
});

describe("the GUI's exports", () => {
  test("a summary, with both decimal marks and a duration rounded to zero", async () => {
    const run =
      await read(`ID,Function Name,Duration [ms],Compute Throughput [%],# Registers [register/thread],Grid Size,Block Size [block]
0,init,0.00,0.10,16,"    1,    1,    1","   32,    1,    1"
1,step,1.55,"50,46",22,"1,024, 2048,    1","   16,    2,    1"\n`);
    expect(times(run)).toEqual([
      ["init", 1, null],
      ["step", 1, 1_550_000],
    ]);
    expect(run.kernels[1]).toMatchObject({ grid: [1024, 2048, 1], metrics: { compute: 50.46, registers: 22 } });
    expect(run.notices).toEqual([{ id: "rounded-to-zero", count: 1 }]);
  });

  test("a transposed export of several launches", async () => {
    const run = await read(`ID,0,1
Function Name,ns__a,ns__b
Device Name,NVIDIA H800,NVIDIA H800
breakdown:sm__throughput.avg.pct_of_peak_sustained_elapsed [%],some__name,some__name
gpu__time_duration.sum [us],741.86,2.5
smsp__inst_executed.sum [inst],"147,473 {55}",2.12761E+11\n`);
    expect(run.kernels.map(({ name, gpu, totalNs, metrics }) => [name, gpu, totalNs, metrics.instructions])).toEqual([
      ["ns__a", "NVIDIA H800", 741_860, 147_473],
      ["ns__b", "NVIDIA H800", 2500, 2.12761e11],
    ]);
  });
});

describe("other profilers", () => {
  const nsys = "Time (%),Total Time (ns),Instances,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),Name";
  test.each([
    [
      "nsys, among its other tables",
      "nsys",
      `Time (%),Total Time (ns),Num Calls,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),Name
90.0,5,1,5.0,5.0,5,5,0.0,cudaMalloc\n\n${nsys}\n100.0,9000,3,3000.0,3000.0,2000,4000,1.0,"blur(float *, int)"\n
Time (%),Total Time (ns),Count,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),Operation\n100.0,7,1,7.0,7.0,7,7,0.0,copy\n`,
    ],
    [
      "nsys in columns",
      "nsys",
      ` ${nsys.replaceAll(",", "  ")}\n --------  ---------\n  100.0   9,000   3   3,000.0   3,000.0   2,000   4,000   1.0  blur(float *, int)\n`,
    ],
    [
      "nvprof's summary",
      "nvprof",
      `==7== Profiling result:
"Type","Time(%)","Time","Calls","Avg","Min","Max","Name"\n,%,ms,,us,us,us,
"GPU activities",90.0,0.009,3,3.0,2.0,4.0,"blur(float *, int)"
"GPU activities",10.0,0.001,1,1.0,1.0,1.0,"[CUDA memcpy HtoD]"
"API calls",100.0,5.0,1,5.0,5.0,5.0,"cudaMalloc"\n`,
    ],
    [
      "nvprof's summary as text",
      "nvprof",
      `==7== Profiling result:
            Type  Time(%)      Time     Calls       Avg       Min       Max  Name
 GPU activities:   90.00%  9.0000us         3  3.0000us  2.0000us  4.0000us  blur(float *, int)
                   10.00%     992ns         1     992ns     992ns     992ns  [CUDA memcpy HtoD]
      API calls:  100.00%  5.0000ms         1  5.0000ms  5.0000ms  5.0000ms  cudaMalloc\n`,
    ],
    [
      "nvprof's trace",
      "nvprof",
      `"Start","Duration","Grid X","Grid Y","Grid Z","Block X","Block Y","Block Z","Device","Name"\nms,us,,,,,,,,
1.0,5.5,,,,,,,"Tesla K80 (0)","[CUDA memcpy HtoD]"
${[2, 3, 4].map((us) => `2.0,${us}.000,64,1,1,128,1,1,"Tesla K80 (0)","blur(float *, int) [11${us}]"`).join("\n")}\n`,
    ],
    [
      "the legacy log",
      "cuda-profiler",
      `# CUDA_PROFILE_LOG_VERSION 2.0\nmethod,gputime,cputime,occupancy\nmethod=[ memcpyHtoD ] gputime=[ 1.0 ] cputime=[ 2.0 ]
${[2, 3, 4].map((us) => `method=[ blur ] gputime=[ ${us}.000 ] cputime=[ 9.5 ] occupancy=[ 0.667 ]`).join("\n")}\n`,
    ],
  ])("%s", async (_, tool, content) => {
    const run = await read(content);
    expect(run.tool).toBe(tool);
    expect(run.kernels).toMatchObject([
      {
        name: expect.stringMatching(/^blur(\(float \*, int\))?$/),
        launches: 3,
        totalNs: 9000,
        minNs: 2000,
        maxNs: 4000,
      },
    ]);
  });
});

describe("what a capture holds", () => {
  test.each(["nvtx.csv", "nvtx.txt"])("NVTX ranges in %s, with the time outside any", async (name) => {
    const { ranges } = await json(["report", fixture(`input/${name}`)]);
    expect(ranges.map((range) => [range.name, range.totalNs])).toEqual([
      ["outer > aten::mul", 2240],
      ["job", 2020],
      [null, 2050],
    ]);
  });

  test("a text page that stops inside a table says so", async () => {
    expect((await read(form("text-page.txt").split("    Duration")[0])).notices).toContainEqual({ id: "open-table" });
    expect((await read(form("text-page.txt"))).notices).toEqual([]);
  });

  test("names that nsys cut short stay apart", async () => {
    const run = await read(
      "Time (%)  Total Time (ns)  Instances  Name\n60.0  600  1  elementwise…\n40.0  400  1  elementwise…\n",
    );
    expect(run.kernels.map(({ totalNs }) => totalNs)).toEqual([600, 400]);
  });

  test("the text page gives the advice with the highest estimate, also after a rule of dashes", async () => {
    const rule = (percent) => `    OPT   Est. Speedup: ${percent}%`.padEnd(60);
    const advice = [rule(10), `    ----- ${"-".repeat(50)}`, rule(50), ""].join("\n");
    const run = await read(form("no-kernel-line.txt") + advice);
    expect(run.kernels[0].ncuAdvice.speedup).toBe(50);
  });

  test("the text summary", async () => {
    const run = await read(form("nvtx-summary.txt"));
    expect([run.form, ...run.kernels.map(({ totalNs }) => totalNs)]).toEqual(["text-summary", 2240, 2020, 2050]);
  });

  test("several processes", async () => {
    const both = rawPage([{ ns: 5 }], 1) + rawPage([{ ns: 6 }], 2).split("\n")[2];
    const { out } = await folder({ "a.csv": both }).run("report", "a.csv");
    expect(out).toContain("takes 11 ns in 2 launches");
    expect(out).toContain("2 processes together");
  });

  test("two models of GPU stay apart", async () => {
    const run = await read(
      rawPage([
        { ns: 5000, gpu: "A" },
        { ns: 9000, gpu: "B" },
      ]),
    );
    expect(run.kernels.map(({ gpu, totalNs }) => [gpu, totalNs])).toEqual([
      ["A", 5000],
      ["B", 9000],
    ]);
  });

  test("a failed launch is counted and left out of the figures", async () => {
    const run = await read(
      rawPage([
        { ns: 5000, compute: 40 },
        { ns: "(!) nan", compute: 0 },
      ]),
    );
    expect(run.kernels).toMatchObject([{ launches: 2, failed: 1, totalNs: 5000, metrics: { compute: 40 } }]);
  });

  test("missing is null, never zero", async () => {
    const { kernels } = await folder({ "a.csv": rawPage([{ ns: "n/a", compute: "no data", dram: 5 }]) }).json(
      "report",
      "a.csv",
    );
    expect(kernels[0]).toMatchObject({ totalNs: null, share: null, class: "unknown" });
    expect(kernels[0].metrics).toEqual({ dram: 5 });
  });

  test("percentages are weighted by duration", async () => {
    expect(
      (
        await read(
          rawPage([
            { ns: 1000, compute: 10 },
            { ns: 9000, compute: 90 },
          ]),
        )
      ).kernels[0].metrics.compute,
    ).toBeCloseTo(82);
  });

  const details = (rows) =>
    [
      ["ID", "Kernel Name", "Section Name", "Metric Name", "Metric Unit", "Metric Value"],
      ...rows.map(([id, ...rest]) => [id, "k", "S", ...rest]),
    ]
      .map(quoted)
      .join("\n");

  test("units may change from launch to launch", async () => {
    expect(
      times(
        await read(
          details([
            [0, "Duration", "usecond", "2.50"],
            [1, "Duration", "ms", "1.00"],
          ]),
        ),
      ),
    ).toEqual([["k", 2, 1_002_500]]);
  });

  test("a duration is derived from cycles", async () => {
    const run = await read(
      details([
        [0, "sm__cycles_elapsed.avg", "cycle", "3,000,000"],
        [0, "sm__cycles_elapsed.avg.per_second", "cycle/nsecond", "1.50"],
      ]),
    );
    expect([run.kernels[0].totalNs, run.notices]).toEqual([2_000_000, [{ id: "derived-duration" }]]);
  });

  test("a number that reads two ways waits for the file to settle it", async () => {
    const rows = [[0, "Duration", "us", "1,234"]];
    await expect(read(details(rows))).rejects.toThrow(/capture.csv:2: "1,234" is 1234 .* 1.234 .*decimal: point/);
    expect((await read(details(rows), { decimal: "comma" })).kernels[0].totalNs).toBe(1234);
    expect((await read(details([...rows, [1, "Other", "", "0,5"]]))).kernels[0].totalNs).toBe(1234);
    expect((await read(details([...rows, [1, "Other", "", "0.5"]]))).kernels[0].totalNs).toBe(1_234_000);
  });

  test("joined raw pages keep their own units", async () => {
    const joined = rawPage([{ ns: 5000 }]) + rawPage([{ ns: 7 }], 2).replace('"ns"', '"us"');
    const run = await read(joined);
    expect([run.kernels[0].totalNs, run.notices]).toEqual([12_000, [{ id: "several-tables", count: 2 }]]);
    expect((await read(joined.replace(/\n"ID".*/, ""))).kernels[0].totalNs).toBe(12_000);
  });

  test("the profiler's warnings reach the page without private paths", async () => {
    const log = "==WARNING== See C:\\Users\\Ada King\\AppData\\x.log or /home/ada/my work/y.log on 127.0.0.1\n";
    const { out } = await folder({ "a.csv": log + live }).run("report", "a.csv");
    expect(out).toContain("See …/x.log or …/y.log on (host)");
  });
});

describe("a refusal names the file, the cause and the way out", () => {
  const raw = form("raw.csv");
  test.each([
    ["no kernels", form("no-kernels.csv"), /no kernels were profiled.*--kernel-name/],
    ["an unknown metric", form("unknown-metric.csv"), /unknown metric.*--query-metrics[\s\S]*sm__occupancy/],
    ["no permission", "==ERROR== ERR_NVGPUCTRPERM - no permission\n", /no permission.*administrator/],
    ["some other CSV", "city,people\nOslo,7\n", /no profiler table.*city,people/],
    ["an empty file", "", /empty/],
    ["a header alone", live.slice(0, live.indexOf('\n"0"')), /header but no kernel launches/],
    ["a details page cut in a cell", live.slice(0, live.indexOf('"Duration"') + 20), /:11: the file is cut off/],
    ["a raw page cut between cells", raw.slice(0, raw.lastIndexOf('","') + 1), /cut off/],
    ["a text page cut in a value", form("text-page.txt").split("16924")[0], /cut off/],
    ["a cut gzip file", gzipSync(live).subarray(0, 900), /gzip data is cut off/],
    [
      "an unknown unit",
      rawPage([{ ns: 5 }]).replace('"ns"', '"fortnight"'),
      /gpu__time_duration.sum has the unknown unit "fortnight"/,
    ],
    ["a word for a number", rawPage([{ ns: "#DIV/0!" }]), /"#DIV\/0!" is not a number/],
    ["a negative time", rawPage([{ ns: -5 }]), /not a possible value/],
    ["two runs under one ID", rawPage([{ ns: 5 }]) + rawPage([{ ns: 6 }]).split("\n")[2], /two runs were joined/],
    ["a details page that lost its quotes", live.replaceAll('"', ""), /lost its quotes/],
    ["an endless line", "x".repeat(5_000_000), /over the limit/],
    ["a Git LFS pointer", "version https://git-lfs.github.com/spec/v1\n", /git lfs pull/],
  ])("%s", async (_, content, cause) => {
    const { code, out, err } = await folder({ "bad.csv": content }).run("report", "bad.csv");
    expect([code, out]).toEqual([2, ""]);
    expect(err).toMatch(/^error: bad.csv/);
    expect(err).toMatch(cause);
  });

  test("a file that is not there", async () => {
    expect(await cli(["report", "nothing.csv"])).toMatchObject({ code: 2, err: "error: nothing.csv: no such file\n" });
  });
});
