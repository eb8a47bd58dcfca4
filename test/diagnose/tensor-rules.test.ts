import { describe, expect, test } from "vitest";
import { cli, fixture, folder, json, quoted, rawPage } from "../helpers.js";
import { IDLE, PRODUCT, reported, TRITON } from "./tensor-launch.js";

const WAITING = { ...PRODUCT, memoryStall: 60 };
const BY_ELEMENT = { ...WAITING, asyncCopies: 0, loadInstructions: 4e7, loadRequests: 4e7, instructions: 2e8 };
const MISALIGNED = { ...BY_ELEMENT, globalLoads: 1.2e8, globalSectors: 1.2e8, idealGlobalSectors: 8e7 };
const ALIGNED = { ...BY_ELEMENT, globalSectors: 8e7, idealGlobalSectors: 8e7 };
const REREADING = { ...PRODUCT, grid: 8448, memory: 88, dram: 88, dramRead: 1.3e9 };
const CONFLICTING = { ...PRODUCT, l1: 85, memory: 85, sharedWavefronts: 1.1e8, idealSharedWavefronts: 3e7 };
const SYNC = { ...PRODUCT, asyncMma: 0, tensor: 55, compute: 55 };
const SCALAR = {
  ...IDLE,
  tensor: 0,
  instructions: 1e8,
  activeThreads: 32,
  globalSectors: 1e8,
  idealGlobalSectors: 1e8,
};
const SIMT = {
  ...SCALAR,
  ...{ issue: 60, compute: 60, fp32: 50, faddRate: 0, ffmaRate: 8448, ffmaPeak: 16_896, instructions: 4e8 },
  ...{ loadRequests: 4e6, bytesFromL2: 2e9, dramRead: 1e8, dramWritten: 3e7 },
};
const REPEATED = { ...SCALAR, l1: 85, memory: 85, loadRequests: 3e7, dramBytes: 1e8 };
const STARVED = { ...SCALAR, grid: 1, waves: 0.001, compute: 0.2, memory: 0.2, dram: 0.1, l2: 0.2, issue: 0.2 };
const LOOPING = { ...STARVED, loadRequests: 8000, globalLoads: 32_000, instructions: 1e5 };
const TAIL = { ...SCALAR, grid: 1100, registers: 32, activeCycles: 0.55e6 };
const cutlass = (kernel) => ({ name: `void cutlass::Kernel2<cutlass_${kernel}>(T1::Params)` });

test("where the tensor cores can only double its speed, an FP32 product gets smaller edits first", async () => {
  const conflicting = { ...SIMT, l1: 70, memory: 70, sharedWavefronts: 6e7, idealSharedWavefronts: 4e7 };
  const on = async (gpu, cc) => (await reported({ ...conflicting, name: "product(float *)", gpu, cc })).ids;
  expect((await on("H100", "9.0"))[0]).toBe("tensor-cores");
  expect(await on("RTX A6000", "8.6")).toEqual(["bank-conflicts", "tensor-cores"]);
});

// Each rule's smallest case that fires, and the nearest that does not.
describe.each([
  ["pipelining", WAITING, { memoryStall: 20 }],
  ["pipelining", WAITING, { dynamicShared: 196_608 }],
  ["pipelining", WAITING, { tensor: 62, compute: 62 }],
  ["tile-order", REREADING, { dramRead: 2.2e9 }],
  ["tile-order", REREADING, { grid: 264 }],
  [
    "tile-order",
    { ...REREADING, tensor: 60, compute: 60, dramRead: 2.5e9, bytesFromL2: 5e9 },
    { tensor: 80, compute: 80 },
  ],
  ["tile-order", { ...REREADING, dramRead: 1.6e9 }, { tensor: 20 }],
  ["alignment", MISALIGNED, { globalLoads: 8e7, globalSectors: 8e7 }],
  ["alignment", { ...ALIGNED, ...TRITON }, { loadRequests: 5e6 }],
  [
    "alignment",
    { ...PRODUCT, ...cutlass("80_tensorop_bf16_s16816gemm_bf16_128x128_64x3_nn_align2") },
    cutlass("80_tensorop_bf16_s16816gemm_bf16_128x128_64x3_nn_align8"),
  ],
  ["narrow-access", ALIGNED, { loadRequests: 5e6 }],
  ["uncoalesced", { ...MISALIGNED, loadedPerSector: 12 }, { loadedPerSector: 22 }],
  [
    "uncoalesced",
    { ...WAITING, globalSectors: 2e8, idealGlobalSectors: 8e7 },
    { globalSectors: 2e6, idealGlobalSectors: 8e5 },
  ],
  ["local-memory", { ...WAITING, localLoads: 8e7 }, { globalLoads: 0, localLoads: 1e5 }],
  ["bank-conflicts", { ...CONFLICTING, sharedPipeWavefronts: 1.1e8 }, { sharedPipeWavefronts: 3e7 }],
  ["mma-generation", SYNC, { cc: "8.0" }],
  ["mma-generation", { ...SYNC, ...TRITON, block: 64, l2: 76, bytesFromL2: 5e9 }, { asyncMma: 2 }],
  ["mma-generation", SYNC, { fp64Tensor: 55 }],
  ["mma-generation", { ...SYNC, cc: "10.0" }, { asyncMma: 55 }],
  ["mma-generation", SYNC, { tensor: 8, compute: 15, memory: 75, dram: 75, dramRead: 2.2e9 }],
  ["reuse", { ...PRODUCT, l2: 85, memory: 85, bytesFromL2: 6e9 }, { dramRead: 5e9 }],
  ["reuse", { ...PRODUCT, l2: 85, memory: 85 }, { bytesFromL2: 1.8e9 }],
  ["reuse", { ...SYNC, tensor: 5, bytesFromL2: 4e8, dynamicShared: 0, matrixLoads: 1 }, { dynamicShared: 65_536 }],
  ["reuse", REPEATED, { dramBytes: 2e9 }],
  ["small-grid", { ...PRODUCT, grid: 16, activeCycles: 0.12e6, tensor: 8 }, { grid: 132, activeCycles: 0.97e6 }],
  ["small-grid", { ...PRODUCT, cc: "8.0", sms: 108, grid: 96, bytesFromL2: 1e9, duration: 8e5 }, { duration: 8000 }],
  ["small-grid", LOOPING, { grid: 2112, waves: 2 }],
  ["tail-wave", { ...PRODUCT, grid: 140, activeCycles: 0.5e6 }, { grid: 260, activeCycles: 0.95e6 }],
  ["tail-wave", TAIL, { activeCycles: 0.9e6 }],
  ["tensor-cores", SIMT, { dramRead: 1.5e9 }],
  ["tensor-cores", SIMT, { faddRate: 8448 }],
  ["tensor-cores", SIMT, { cc: "6.1" }],
  [
    "tensor-cores",
    { ...IDLE, name: "ampere_sgemm_128x64_nn", cc: "8.0" },
    { name: "ampere_s16816gemm_bf16_128x64_nn" },
  ],
  ["library-call", { ...PRODUCT, name: "nvjet_tst_128x128_64x6_1x1_h_bz_TNT" }, { tensor: 70, compute: 70 }],
  [
    "library-call",
    { ...IDLE, name: "void cudnn::nchwToNhwcKernel<float>(float *)", memory: 85 },
    { name: "void cudnn::pooling_fw_4d_kernel<float>(float *)" },
  ],
])("%s, case %#", (id, launch, nearest) => {
  test("is the first cause", async () => expect((await reported(launch)).ids[0]).toBe(id));

  test(`is no cause with ${JSON.stringify(nearest)}`, async () => {
    expect((await reported({ ...launch, ...nearest })).ids).not.toContain(id);
  });
});

test("small tiles come before their order where they are why DRAM is read again", async () => {
  const launch = { ...REREADING, cc: "8.6", gpu: "RTX A6000", tensor: 15, l2: 70, bytesFromL2: 4e9, issue: 30 };
  expect((await reported(launch)).ids.slice(0, 2)).toEqual(["reuse", "tile-order"]);
});

describe("a small grid", () => {
  test("promises at most its gain", async () => {
    const { kernel, page } = await reported(LOOPING);
    expect(kernel.causes[0].atMost).toBe(true);
    expect(page).toContain("Estimated gain: at most 99%");
  });

  test("comes last, with no gain, where one block works in dependent steps", async () => {
    const steps = {
      staticShared: 4096,
      loadRequests: 32,
      globalLoads: 128,
      idealGlobalSectors: 128,
      globalSectors: 128,
    };
    const conflicts = { sharedStores: 1000, sharedWavefronts: 6e5, idealSharedWavefronts: 1e5 };
    const { kernel, page } = await reported({ ...LOOPING, ...steps, ...conflicts });
    expect(kernel.causes).toMatchObject([{ id: "bank-conflicts" }, { id: "small-grid", gain: null }]);
    expect(page).toContain("may have no more parallel work");
  });

  test("does not ask threads with one item each to do less", async () => {
    const { kernel, page } = await reported({ ...LOOPING, loadRequests: 16, instructions: 400 });
    expect(kernel.causes).toMatchObject([{ id: "small-grid", gain: null }]);
    expect(page).not.toContain("less work");
  });
});

describe("advice", () => {
  test.each([
    [{ ...WAITING, ...TRITON, asyncCopies: 0, loadInstructions: 5e6 }, "Set `num_stages` to 3 or 4"],
    [{ ...WAITING, ...TRITON }, "Raise `num_stages`"],
    [{ ...WAITING, asyncCopies: 0, loadInstructions: 5e6, cc: "7.0" }, "Load the next tile into registers"],
    [{ ...REREADING, ...TRITON }, "`GROUP_M`"],
    [{ ...SIMT, ...TRITON }, 'input_precision="tf32"'],
    [{ ...IDLE, name: "ampere_sgemm_128x64_nn", cc: "8.0" }, "allow_tf32 = True"],
    [{ ...IDLE, name: "volta_sgemm_128x64_nn", cc: "7.0" }, "run it in FP16 (in PyTorch, under `torch.autocast`)"],
    [{ ...IDLE, name: "void cudnn::nchwToNhwcKernel<float>(float *)" }, "torch.channels_last"],
    [{ ...PRODUCT, grid: 16, activeCycles: 0.12e6, tensor: 8 }, "(split-K)"],
    [{ ...PRODUCT, grid: 16, activeCycles: 0.12e6, tensor: 8, sfu: 4 }, "(split-KV)"],
    [{ ...CONFLICTING, sharedPipeWavefronts: 1.1e8 }, "by 16 bytes"],
  ])("case %# says %2$s", async (launch, words) => expect((await reported(launch)).page).toContain(words));

  test("a library's aligned product on the tensor cores is not told to pad or to use them", async () => {
    const { page } = await reported({ ...PRODUCT, name: "nvjet_tst_128x128_64x6_1x1_h_bz_TNT" });
    expect(page).not.toMatch(/pad |multiples of|allow_tf32/i);
  });

  test("a plain FP32 product hears of tiles first, and of the tensor cores after", async () => {
    const { kernels } = await json(["report", fixture("diagnose/everyday/full.raw.csv.gz")]);
    expect(kernels.find(({ label }) => label === "sgemm").causes.map(({ id }) => id)).toEqual([
      "reuse",
      "tensor-cores",
    ]);
  });

  test("a producer's idle warps are no fault, and a good kernel is not told to cut registers", async () => {
    const file = fixture("diagnose/tensor/hopper-ladder.raw.csv.gz");
    const { kernels } = await json(["report", file]);
    const matrix = { mma: "wgmma", loads: "TMA", warpSpecialised: true, softmax: false };
    expect(kernels.find(({ label }) => label.startsWith("matmulKernel9"))).toMatchObject({ matrix, causes: [] });
    expect((await cli(["report", file])).out).not.toMatch(
      /cut the registers|occupancy come to matter|Cause: [^.]*barrier/i,
    );
  });

  test("occupancy is not blamed where the capture cannot tell whether a tiled kernel uses the tensor cores", async () => {
    const thin = { ...IDLE, registers: 200, dynamicShared: 65_536 };
    expect((await reported(thin)).kernel).toMatchObject({
      causes: [],
      unchecked: expect.arrayContaining(["registers"]),
    });
    expect((await reported({ ...thin, tensor: 0 })).ids).toContain("registers");
  });
});

describe("the page", () => {
  test("lists the kernels that were only timed", async () => {
    const capture = rawPage([
      { name: "large", ns: 9e5, compute: 90, memory: 20 },
      { name: "small", ns: 1e5 },
    ]);
    const { out } = await folder({ "a.csv": capture }).run("report", "a.csv");
    expect(out).toMatch(/\| `small` .*\| no counters \|/);
    expect(out).toContain("`small` (10.0% of the time) was timed without counters");
    expect(out).not.toContain("large|small");
  });

  test("has no table of rates where only a name shows the tensor cores", async () => {
    const { page } = await reported({ name: "nvjet_tst_128x128_64x6_1x1_h_bz_TNT", duration: 1e5 });
    expect(page).not.toMatch(/Peaks are|\| Arithmetic/);
  });

  test("gives the first change its reason when it is not for the largest kernel", async () => {
    const { out } = await cli(["report", fixture("diagnose/tensor/full.raw.csv.gz")]);
    expect(out).toMatch(/\*\*First change\*\*: align .* The library fell back/);
    expect(out).toContain("L1 and shared memory at 96.0% of peak");
  });

  test("takes the tensor pipe's load from a details page's rule", async () => {
    const launch = [0, "product(half *)", "(256, 1, 1)", "(4096, 1, 1)", "9.0", "S"];
    const header = ["ID", "Kernel Name", "Block Size", "Grid Size", "CC", "Section Name", "Metric Name", "Metric Unit"];
    const rows = [
      [...header, "Metric Value", "Rule Name", "Rule Description"],
      ...Object.entries({ "Compute (SM) Throughput": 30, "Memory Throughput": 88, "L2 Cache Throughput": 88 }).map(
        ([label, value]) => [...launch, label, "%", value],
      ),
      [...launch, "", "", "", "HighPipeUtilization", "Tensor is the highest-utilized pipeline (30.0%)"],
    ];
    const { out } = await folder({ "a.csv": rows.map(quoted).join("\n") }).run("report", "a.csv");
    expect(out).toContain("on the tensor cores, and the tensor pipe is at 30.0%. **Cause: small tiles.**");
    expect(out).not.toContain("FLOP/s");
  });
});
