import { describe, expect, test } from "vitest";
import { fileBytes, unpacked } from "../../src/input/text/bytes.js";
import { fixture, folder, quoted, read, textOf } from "../helpers.js";

const form = (name) => textOf(fixture(`input/${name}`));
const times = (run) => run.kernels.map(({ name, launches, totalNs }) => [name, launches, totalNs]);
const page = async (content) => (await folder({ "a.txt": content }).run("report", "a.txt")).out;
const BLUR = "void blur<(int)3>(float *, int)";

function padded(rows) {
  const widths = rows[0].map((_, at) => Math.max(...rows.map((row) => row[at].length)));
  const pad = (cell, at, row) => (row > 0 && /^[\d ]/.test(cell) ? cell.padStart(widths[at]) : cell.padEnd(widths[at]));
  return [
    widths.map((width) => "-".repeat(width)),
    ...rows.map((cells, row) => cells.map((cell, at) => pad(cell, at, row))),
  ];
}

const FORMATS = {
  csv: (rows) => rows.map((cells) => cells.map((cell) => (cell.includes(",") ? quoted([cell]) : cell)).join(",")),
  tsv: (rows) => rows.map((cells) => cells.join("\t")),
  column(rows) {
    const [ruler, header, ...body] = padded(rows);
    return [header, ruler, ...body].map((cells) => ` ${cells.join("  ")}`);
  },
  "column without indentation": (rows) => FORMATS.column(rows).map((line) => line.trim()),
  table(rows) {
    const [dashes, header, ...body] = padded(rows);
    const [ruler, framed] = [`+-${dashes.join("-+-")}-+`, (cells) => `| ${cells.join(" | ")} |`];
    return [ruler, framed(header), ruler, ...body.map(framed), ruler];
  },
};

const STATS = "Avg (ns);Med (ns);Min (ns);Max (ns);StdDev (ns)";
const spread = (letter) => STATS.replace(/(^|;)/g, `$1${letter}`);
const TRACE = "CorrId;GrdX;GrdY;GrdZ;BlkX;BlkY;BlkZ;Reg/Trd";
const REPORTS = {
  "gpukernsum of 2020": `Time(%);Total Time;Instances;Average;Minimum;Maximum;Name\n100.0;9000;2;4500.0;4000;5000;${BLUR}`,
  cuda_gpu_kern_sum: `Time (%);Total Time (ns);Instances;${STATS};Name\n100.0;9000;2;4500.0;4500.0;4000;5000;1.0;${BLUR}`,
  "cuda_gpu_kern_sum in microseconds": `Time (%);Total Time (us);Instances;Min (us);Max (us);Name\n100.0;9.000;2;4.000;5.000;${BLUR}`,
  cuda_gpu_kern_gb_sum: `Time (%);Total Time (ns);Instances;${STATS};GridXYZ;BlockXYZ;Name
100.0;9000;2;4500.0;4500.0;4000;5000;1.0;  64    1    1;  16   16    1;${BLUR}`,
  cuda_gpu_sum: `Time (%);Total Time (ns);Instances;${STATS};Category;Operation
90.0;9000;2;4500.0;4500.0;4000;5000;1.0;CUDA_KERNEL;${BLUR}\n10.0;1000;1;1000.0;1000.0;1000;1000;0.0;MEMORY_OPER;[CUDA memset]`,
  cuda_kern_exec_sum: `PID;TID;DevId;Count;QCount;${[..."TAQK"].map(spread).join(";")};API Name;Kernel Name
71;71;0;2;0;${"8.0;8.0;7;9;1.0;".repeat(2)};;;;;4500.0;4500.0;4000;5000;1.0;cudaLaunchKernel;${BLUR}`,
  nvtx_kern_sum: `NVTX Range;Style;PID;TID;NVTX Inst;Kern Inst;Total Time (ns);${STATS};Kernel Name
:step 1;PushPop;71;71;1;2;9000;4500.0;4500.0;4000;5000;1.0;${BLUR}`,
  cuda_gpu_trace: `Start (ns);Duration (ns);${TRACE};StcSMem (MB);DymSMem (MB);Bytes (MB);Throughput (MB/s);SrcMemKd;DstMemKd;Device;Ctx;GreenCtx;Strm;Name
100;700;61;;;;;;;;;;4.000;9000.000;Pageable;Device;NVIDIA A10 (0);1;;7;[CUDA memcpy Host-to-Device]
1000;4000;62;64;1;1;16;16;1;32;0.000;0.000;;;;;NVIDIA A10 (0);1;;7;${BLUR}
10000;5000;63;64;1;1;16;16;1;32;0.000;0.000;;;;;NVIDIA A10 (0);1;;7;${BLUR}`,
  "gputrace of 2020": `Start(sec);Duration(nsec);${TRACE};StcSMem;DymSMem;Bytes;Thru(MB/s);SrcMemKd;DstMemKd;Device;Ctx;Strm;Name
0.25;4000;62;64;1;1;16;16;1;32;0;0;;;;;Tesla T4 (0);1;7;${BLUR}\n0.26;5000;63;64;1;1;16;16;1;32;0;0;;;;;Tesla T4 (0);1;7;${BLUR}`,
};
const API_TABLE = `Time (%);Total Time (ns);Num Calls;${STATS};Name\n100.0;77;1;77.0;77.0;77;77;0.0;cudaMalloc`;
const COPY_TABLE = `Time (%);Total Time (ns);Count;${STATS};Operation\n100.0;77;1;77.0;77.0;77;77;0.0;copy`;

const printed = (format, ...tables) =>
  tables.map((table) => `${FORMATS[format](table.split("\n").map((row) => row.split(";"))).join("\n")}\n\n`).join("");

describe.each(Object.keys(FORMATS))("nsys as %s", (format) => {
  test.each(Object.entries(REPORTS))("%s", async (_, table) => {
    const run = await read(printed(format, API_TABLE, table, COPY_TABLE, API_TABLE));
    expect(run.kernels).toMatchObject([{ name: BLUR, launches: 2, totalNs: 9000, minNs: 4000, maxNs: 5000 }]);
    if (/Grid|Grd/.test(table)) expect(run.kernels[0]).toMatchObject({ grid: [64, 1, 1], block: [16, 16, 1] });
  });

  test("several reports of one run count once", async () => {
    const run = await read(printed(format, REPORTS.cuda_gpu_kern_sum, REPORTS.cuda_gpu_sum, REPORTS.cuda_gpu_trace));
    expect([times(run), run.notices]).toEqual([[[BLUR, 2, 9000]], [{ id: "other-tables" }]]);
  });

  test("nested ranges are not added up", async () => {
    const nested = `${REPORTS.nvtx_kern_sum}\n:all;PushPop;71;71;1;2;9000;4500.0;4500.0;4000;5000;1.0;${BLUR}`;
    await expect(read(printed(format, nested))).rejects.toThrow(/cannot be added up.*cuda_gpu_kern_sum/);
    expect(times(await read(printed(format, nested, REPORTS.cuda_gpu_kern_sum)))).toEqual([[BLUR, 2, 9000]]);
  });

  test("a row with a cell too many or too few is refused", async () => {
    for (const cells of ["4500.0", "4500.0;4500.0;4500.0"]) {
      const [header, row] = REPORTS.cuda_gpu_kern_sum.split("\n");
      const lines = FORMATS[format]([header.split(";")]).filter((line) => !line.startsWith("+"));
      const [odd] = FORMATS[format]([row.replace("4500.0;4500.0", cells).split(";")]).filter((line) => /\d/.test(line));
      await expect(read(`${lines.join("\n")}\n${odd}\n`)).rejects.toThrow(/capture.csv:\d: .*(?:header|cut off)/);
    }
  });
});

describe("nsys", () => {
  test("names that it cut keep their function's name", async () => {
    expect(await page(form("nsys-cut-names.txt"))).toMatch(/\| `smooth_columns_kernel.*\| `pointwise_kernel/s);
  });

  test("a trace gives the GPU and shared memory", async () => {
    const [kernel] = (await read(form("nsys-trace.csv"))).kernels;
    expect(kernel).toMatchObject({ gpu: "NVIDIA GeForce RTX 3090", cc: "8.6", metrics: { dynamicShared: 98_304 } });
  });

  test("a table copied from its GUI has a unit in each cell", async () => {
    const run = await read(
      "Time\tTotal Time\tInstances\tAvg\tMin\tMax\tName\n100.0%\t1.200 ms\t2\t600.000 μs\t500.000 μs\t700.000 μs\tblur\n",
    );
    expect(run.kernels).toMatchObject([{ totalNs: 1_200_000, minNs: 500_000 }]);
  });

  test("overlapping streams are pointed out, and others are not", async () => {
    const trace = (start) => printed("csv", REPORTS.cuda_gpu_trace.replace(/\n10000;(.*);7;/, `\n${start};$1;8;`));
    expect(await page(trace(2000))).toMatch(/sum of 9.0+ µs exceeds the wall time.* 6.0+ µs/);
    expect((await read(trace(5000))).notices).toEqual([]);
  });
});

describe("nvprof", () => {
  test.each(["nvprof-imported-api.txt", "nvprof-imported-nvtx.txt"])("%s counts each launch once", async (name) => {
    expect(times(await read(form(name)))).toEqual([["blur(float*)", 10, 1e6]]);
  });

  test("an import's warnings are shown", async () => {
    expect(await page(form("nvprof-imported-nvtx.txt"))).toContain("invalid timestamps");
  });

  test("a trace as text", async () => {
    const run = await read(`==7== Profiling result:
   Start  Duration            Grid Size      Block Size     Regs*    SSMem*    DSMem*      Size  Throughput  SrcMemType  DstMemType           Device   Context    Stream  Name
133.10ms  1.5000ms                    -               -         -         -         -  4.0000MB  2.6042GB/s    Pageable      Device  GeForce GTX 108         1         7  [CUDA memcpy HtoD]
135.00ms  3.5000us             (64 2 1)       (256 1 1)         8  2.0000KB        0B         -           -           -           -  GeForce GTX 108         1         7  blur(float*, int) [112]
136.00ms     500ns             (64 2 1)       (256 1 1)         8  2.0000KB        0B         -           -           -           -  GeForce GTX 108         1         7  blur(float*,
 int) [113]

Regs: Number of registers used per CUDA thread.\n`);
    expect(run.kernels).toMatchObject([
      {
        name: "blur(float*, int)",
        launches: 2,
        totalNs: 4000,
        grid: [64, 2, 1],
        gpu: null,
        metrics: { staticShared: 2048 },
      },
    ]);
  });
});

test.each([
  ["nsys with no kernels", form("nsys-no-kernels.txt"), /nsys recorded no CUDA kernels/],
  ["nsys's API calls", printed("column", API_TABLE), /no table of kernels.*cuda_gpu_kern_sum/],
  ["a PyTorch table", form("pytorch-table.txt"), /PyTorch profiler.*export_chrome_trace/],
  ["rocprof", form("rocprof.csv"), /rocprof/],
  ["child processes", form("child-processes.txt"), /add --target-processes all/],
  [
    "nvprof's metrics",
    "==7== Metric result:\nInvocations  Metric Name  Metric Description  Min\n",
    /no times.*--print-gpu-trace/,
  ],
  ["a compressed ncu report", Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0]), /binary ncu report/],
])("%s is named, with the way out", async (_, content, reason) => {
  await expect(read(content)).rejects.toThrow(reason);
});

test("unpacking twice changes nothing", async () => {
  const chunks = [];
  for await (const chunk of unpacked(unpacked(fileBytes(fixture("input/details-all.csv")))))
    chunks.push(Buffer.from(chunk));
  expect(Buffer.concat(chunks).toString()).toBe(form("details-all.csv"));
});
