import { expect, test } from "vitest";
import { experiment } from "../compare/experiments.js";
import { built } from "../helpers.js";
import { IDLE, PRODUCT, rawPage, reported } from "./tensor-launch.js";

const SGEMM = { ...IDLE, name: "volta_sgemm_128x128_nn", compute: 85, fp32: 85, issue: 80 };
const BASIC = { ...IDLE, waves: 20, registers: 200, dynamicShared: 65_536, memoryStall: undefined };

test.each([
  ["NVIDIA GeForce GTX 1660 Ti", []],
  ["NVIDIA T1000 8GB", []],
  ["NVIDIA GeForce MX450", []],
  ["Tesla T4", ["tensor-cores"]],
])("a product on a %s gets %j", async (gpu, ids) => {
  expect((await reported({ ...SGEMM, cc: "7.5", gpu })).ids).toEqual(ids);
});

test("an unnamed Turing board may have no tensor cores", async () => {
  expect((await reported({ ...SGEMM, cc: "7.5" })).page).toContain("unless it is a GTX 16");
});

test("a complex product is named so, and is offered no 16-bit type", async () => {
  const { kernel, page } = await reported({ ...SGEMM, name: "ampere_cgemm_64x64_nn", cc: "8.0", program: "python" });
  expect(kernel.label).toBe("cuBLAS gemm complex f32 simt 64x64 nn");
  expect([page.includes("allow TF32"), page.includes("BF16")]).toEqual([true, false]);
  expect((await reported({ ...SGEMM, name: "volta_cgemm_64x64_nn", cc: "7.0" })).ids).toEqual([]);
});

test("a doubled tensor load is the one that the class quotes, and the page says why", async () => {
  const { page } = await reported({ ...PRODUCT, asyncMma: undefined, cc: "8.9", tensor: 35, compute: 35, memory: 40 });
  expect(page).toContain("compute-bound, with the tensor cores at 70.0% and memory throughput at 40.0% of peak");
  expect(page).toContain("ncu puts the tensor pipe at 35.0%");
});

test("a tiled kernel whose small tensor load may be matrix work keeps its registers", async () => {
  const slow = { ...BASIC, compute: 8, memory: 20, achievedOccupancy: 12 };
  const { kernel, ids } = await reported({ ...slow, tensor: 5 });
  expect([ids, kernel.unchecked]).toEqual([[], expect.arrayContaining(["registers"])]);
  expect((await reported({ ...slow, tensor: 0 })).ids).toEqual(["registers"]);
});

test("without DRAM's bytes, a product at that roof may be reading its operands again", async () => {
  const { kernel, page } = await reported({ ...BASIC, tensor: 38, compute: 38, memory: 90, dram: 90 });
  expect([kernel.nearBest, kernel.unchecked]).toEqual([false, expect.arrayContaining(["tile-order"])]);
  expect(page).not.toContain("That is a hardware roof");
});

test.each(["triton_poi_fused_add_0", "void cub::DeviceReduceKernel<int>(int *)"])(
  "%s at a cache's roof is not said to have no waste",
  async (name) => {
    const { page } = await reported({ ...IDLE, name, waves: 20, memory: 90, l2: 90 });
    expect(page).toContain("only the call can change");
    expect(page).not.toMatch(/no waste|using this GPU fully/);
  },
);

test("a sweep's table calls a cause what its summary does", async () => {
  const small = { ...PRODUCT, registers: 56, tensor: 15, l2: 75, memory: 75, bytesFromL2: 6e9 };
  const files = Object.fromEntries(
    [16, 32, 64].map((side) => [`tile${side}.csv`, rawPage({ ...small, duration: 1e6 + 1e6 / side })]),
  );
  const yaml =
    'captures: "{variant}.csv"\nvariants: { tile16: { parameters: { tile: 16 } }, tile32: { parameters: { tile: 32 } }, tile64: { parameters: { tile: 64 } } }\n';
  const page = await built(experiment(yaml, files));
  expect([page.includes("| small tiles |"), page.includes("repeated loads")]).toEqual([true, false]);
});
