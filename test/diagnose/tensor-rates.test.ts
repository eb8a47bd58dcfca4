import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { diagnosedRows, FIXTURES, setsIn } from "../../scripts/score/labelled-set.js";
import { built, fixture, project, rawPage, textOf } from "../helpers.js";
import { IDLE, PRODUCT, reported } from "./tensor-launch.js";

const path = (name) => `sm__ops_path_tensor_${name}.sum`;
const ELAPSED = ".avg.pct_of_peak_sustained_elapsed";

test("the operations of each labelled product are those that its program does", async () => {
  for (const set of setsIn(FIXTURES).filter((folder) => /tensor[^/\\]*$/.test(folder))) {
    const rows = (await diagnosedRows(set, ([raw]) => [raw])).filter(({ operations }) => operations);
    const wrong = rows.filter(({ kernel, operations }) => !(Math.abs(kernel.rates.operations / operations - 1) < 0.05));
    expect([rows.length > 0, wrong.map(({ name }) => name)]).toEqual([true, []]);
  }
});

// Each board's SMs, clock in MHz and assumed peak in tera-operations a second.
test.each([
  ["Tesla V100-SXM2", "7.0", 80, 1530, "src_fp16_dst_fp32", "FP16", 125],
  ["Tesla T4", "7.5", 40, 1590, "src_fp16_bf16_tf32_dst_fp32", "FP16", 65],
  ["NVIDIA A100", "8.0", 108, 1410, "src_tf32_dst_fp32_sparsity_off", "TF32", 156],
  ["NVIDIA A100", "8.0", 108, 1410, "src_bf16_dst_fp32_sparsity_on", "BF16", 624],
  ["NVIDIA A100", "8.0", 108, 1410, "src_fp64", "FP64", 19.5],
  ["NVIDIA GeForce RTX 3090", "8.6", 82, 1695, "src_fp16_dst_fp32_sparsity_off", "FP16", 71],
  ["NVIDIA GeForce RTX 3090", "8.6", 82, 1695, "src_fp16_dst_fp16_sparsity_off", "FP16", 142],
  ["NVIDIA RTX A6000", "8.6", 84, 1800, "src_fp16_dst_fp32_sparsity_off", "FP16", 155],
  ["NVIDIA GeForce RTX 4090", "8.9", 128, 2520, "src_int8_sparsity_off", "INT8", 661],
  ["NVIDIA H100", "9.0", 132, 1830, "src_fp8_sparsity_off", "FP8", 1979],
  ["NVIDIA B200", "10.0", 148, 1856, "src_fp4_dst_fp32", "FP4", 9000],
])("%s, CC %s, has its assumed peak in %6$s", async (gpu, cc, sms, megahertz, counter, arithmetic, peak) => {
  const { kernel } = await reported({ ...IDLE, gpu, cc, sms, clock: megahertz * 1e6, [path(counter)]: 1e10 });
  expect(kernel.rates).toMatchObject({ arithmetic, onTensorCores: true, operationsPerSecond: 1e13 });
  expect(kernel.rates.peakOperationsPerSecond / 1e12 / peak).toBeCloseTo(1, 1.7);
});

test.each([
  ["an unnamed board", { cc: "8.9" }, 700, 700],
  ["a chip that the table has wrong", { cc: "8.0" }, 3000, 3000],
  ["a GeForce that gives its chip's", { cc: "8.9", gpu: "GeForce RTX 4090" }, 1024, 512],
])("the capture's own peak is read for %s", async (_, board, own, used) => {
  const dense = path("src_bf16_dst_fp32_sparsity_off");
  const peaks = { [`${dense}.peak_sustained`]: 132 * own, [`${path("src_bf16_dst_fp32")}.peak_sustained`]: 264 * own };
  const { kernel } = await reported({ ...IDLE, ...board, [dense]: 1e10, ...peaks });
  expect(kernel.rates.peakOperationsPerSecond).toBe(132e9 * used);
});

describe("without counters for its operations", () => {
  const onAmpere = { ...PRODUCT, asyncMma: undefined, matrixLoads: 1e6, cc: "8.0" };

  test("a kernel's rate is the pipe's load times its type's peak", async () => {
    const { kernel, page } = await reported(onAmpere);
    expect(kernel.rates).toMatchObject({ arithmetic: "FP16", estimated: true, operations: 0.3 * 2048 * 132e6 });
    expect(page).toContain("at about 81.1 TFLOP/s");
  });

  test.each([
    ["no type is named", { name: "product" }],
    ["the halves may be the output", { name: "product(const char *, __half *)" }],
    ["the type of the sums would matter", { cc: "8.6", gpu: "GeForce RTX 3090" }],
    ["the pipe is full at less than the peak", { cc: "9.0", asyncMma: 0 }],
  ])("there is no rate where %s", async (_, launch) => {
    expect((await reported({ ...onAmpere, ...launch })).kernel.rates.operations).toBeNull();
  });

  test("a GeForce's tile is sized by its registers", async () => {
    const busy = { ...onAmpere, cc: "8.9", gpu: "GeForce RTX 4090", tensor: 15, l2: 75, memory: 75 };
    expect((await reported({ ...busy, registers: 56 })).ids).toEqual(["reuse"]);
    expect((await reported({ ...busy, registers: 128 })).ids).toEqual([]);
  });
});

test("a counter and its part are not added up", async () => {
  const { kernel } = await reported({ ...PRODUCT, [path("src_fp8")]: 3e11, [path("src_fp8_sparsity_off")]: 3e11 });
  expect(kernel.rates.operations).toBe(3e11);
});

test("a chip that may be a GeForce has no peak until the board is named", async () => {
  const { kernel } = await reported({ ...IDLE, cc: "8.9", bf16Operations: 1e10 });
  expect(kernel.rates).toMatchObject({ operationsPerSecond: 1e13, peakOperationsPerSecond: null });
});

test("with only the pipe's load, the softmax's FP32 work is not given as the kernel's rate", async () => {
  const { kernel, page } = await reported({
    ...PRODUCT,
    name: "product",
    faddRate: 100,
    ffmaRate: 100,
    ffmaPeak: 16_896,
  });
  expect(kernel.rates).toMatchObject({ onTensorCores: true, operationsPerSecond: null });
  expect(page).toContain("the tensor pipe is at 30.0%");
});

test("half2 arithmetic on the tensor pipe is no matrix product", async () => {
  const { kernel } = await reported({ ...IDLE, compute: 68, tensor: 48, tensorIssue: 48, fp16: 68, hfmaRate: 1000 });
  expect(kernel).toMatchObject({ matrix: null, rates: { arithmetic: "FP16", operationsPerSecond: 4e12 } });
});

describe("a tensor pipe whose counter reads half", () => {
  const full = { ...PRODUCT, asyncMma: undefined, memoryStall: 60, tensor: 46, compute: 46 };

  test.each([
    ["Ada's old counter alone", { cc: "8.9" }],
    ["Ada's two counters", { cc: "8.9", compute: 92, [`sm__pipe_tensor_cycles_active_v2${ELAPSED}`]: 92 }],
    ["a GeForce's operations", { cc: "8.6", gpu: "GeForce RTX 3090", bf16Operations: 0.92 * 132 * 512e6 }],
  ])("is at its roof by %s", async (_, launch) => {
    const { kernel } = await reported({ ...full, ...launch });
    expect(kernel).toMatchObject({ unit: "tensor", causes: [], matrix: { tensorPercent: expect.closeTo(92) } });
  });

  test("promises nothing on an Ampere GeForce whose operations are not counted", async () => {
    const { ids, page } = await reported({ ...full, cc: "8.6", gpu: "GeForce RTX 3090" });
    expect([ids, page.includes("may stop at 50%")]).toEqual([[], true]);
    expect((await reported({ ...full, cc: "8.6", gpu: "RTX A6000" })).ids).toEqual(["pipelining"]);
  });

  test.each([
    ["8.9", "ampere_bf16_s16816gemm_bf16_128x128_ldg8_f2f_stages_32x5_tn", []],
    ["8.6", "ampere_fp16_s16816gemm_fp16_128x128_ldg8_f2f_stages_32x5_tn", []],
    ["8.6", "ampere_h16816gemm_128x128_ldg8_stages_32x5_tn", ["library-call"]],
  ])("may be behind the compute figure on CC %s for %s", async (cc, name, ids) => {
    expect((await reported({ ...IDLE, cc, name, compute: 48, waves: 8 })).ids).toEqual(ids);
  });
});

test("notes cite rates, and the roofline has the tensor cores' roof", async () => {
  const place = project({
    capture: readFileSync(fixture("diagnose/tensor/wmma.raw.csv.gz")),
    notes: "## Analysis\n\nIt runs at {{staged.operationRate}} and {{staged.byteRate}}.\n",
  });
  expect(await built(place)).toMatch(/It runs at 159\.2 TFLOP\/s and 26\d\.\d GB\/s\./);
  expect(textOf(place.path("research/assets/0734-blur/roofline.svg"))).toContain("FP16 tensor core roof 989.3 TFLOP/s");
});

test("no disc covers a caption of the class chart", async () => {
  const spots = [
    [30, 52],
    [30, 94],
    [80, 40],
    [69, 68],
    [90, 94],
  ];
  const launches = spots.map(([memory, compute], at) => ({ name: `k${at}`, ns: 1e5, waves: 5, memory, compute }));
  const place = project({ capture: rawPage(launches) });
  await built(place);
  const chart = place.read("research/assets/0734-blur/classes.svg");
  const discs = [...chart.matchAll(/cx="([\d.]+)" cy="([\d.]+)" r="10"/g)];
  const captions = [...chart.matchAll(/x="([\d.]+)" y="([\d.]+)"[^>]*italic">([^<]+)/g)];
  const covered = captions.filter(([, x, y, text]) =>
    discs.some(([, cx, cy]) => Math.abs(cx - x) < 10 + 3 * text.length && Math.abs(cy - y + 4) < 15),
  );
  expect([captions.length, covered]).toEqual([6, []]);
});
