import { describe, expect, test } from "vitest";
import { BUSY, fused, loading, reported, stalled, WARPS } from "./made-up-kernel.js";

const capped = (limits) => ({ warpLimit: 8, blockLimit: 32, registerLimit: 8, sharedLimit: 16, ...limits });
const QUEUED = { compute: 1, memory: 1, dram: 1, cyclesPerIssue: 1500, memoryStall: 1400 };
const IN_STEPS = { compute: 70, loadRequests: WARPS, sharedStores: 3 * WARPS, ...stalled("barrier", 5) };

// biome-ignore format: a table of the cause, its least evidence, and the nearest change that takes it away
const CASES = [
  ["atomics", { atomicUnit: 40, globalAtomics: 0, globalReductions: 1e6, globalLoads: 1e7 }, { atomicUnit: 39 }],
  ["atomics", { atomicUnit: 25, globalAtomics: 0, globalReductions: 2e5, globalLoads: 1e7 }, { atomicUnit: 24 }],
  ["atomics", { globalAtomics: 100, globalLoads: 100, ...stalled("memory", 30) }, { globalLoads: 101 }],
  [
    "atomics",
    { compute: 2, memory: 5, dram: 5, atomicUnit: 0.4, globalAtomics: 0, globalReductions: 2.5e5, globalLoads: 1e7 },
    { globalReductions: 2.4e5 },
  ],
  ["atomics", { sharedAtomics: 2e7 }, { sharedAtomics: 1.9e7 }],
  ["atomics", { ...QUEUED, l2HitRate: 75 }, { cyclesPerIssue: 1499 }],
  ["bank-conflicts", { sharedWavefronts: 1e8, idealSharedWavefronts: 7.5e7 }, { idealSharedWavefronts: 7.6e7 }],
  ["bank-conflicts", { sharedPipeWavefronts: 1e8, bankConflicts: 4.5e7 }, { bankConflicts: 4.4e7 }],
  ["barrier", stalled("barrier", 25), stalled("barrier", 24)],
  ["barrier", IN_STEPS, { sharedStores: 2 * WARPS }],
  ["block-size", { block: 25 }, { block: 26 }],
  ["constant-cache", { constantCache: 60, issue: 20 }, { constantCache: 59 }],
  ["constant-cache", { constantCache: 60, issue: 20 }, { issue: 21 }],
  ["debug-build", { latencyStall: 8, issue: 20, alu: 30 }, { latencyStall: 7.9 }],
  ["dependency-chain", { cyclesPerIssue: 4, latencyStall: 2, ...fused("f", 0.5) }, { latencyStall: 1.9 }],
  ["dependency-chain", { cyclesPerIssue: 4, latencyStall: 2, ...fused("f", 0.5) }, fused("f", 0.49)],
  ["divergence", { compute: 85, activeThreads: 24 }, { activeThreads: 24.1 }],
  ["fp64", { name: "k(float *)", issue: 30, fp64: 19, sfu: 1 }, { fp64: 18 }],
  ["fp64", { cc: "8.6", compute: 60, issue: 10, fp64: 60 }, { fp64: 59 }],
  ["fp64", { cc: "8.6", compute: 60, issue: 10, fp64: 60 }, { cc: "8.0" }],
  ["host-memory", { hostSectors: 16_000, dramBytes: 1e6 }, { hostSectors: 15_000 }],
  ["host-memory", { ...QUEUED, l2HitRate: 60 }, { l2HitRate: 61 }],
  ["imbalance", { theoreticalOccupancy: 100, activeCycles: 7e5 }, { activeCycles: 7.6e5 }],
  ["imbalance", { theoreticalOccupancy: 100, activeCycles: 1e6, achievedOccupancy: 60 }, { achievedOccupancy: 61 }],
  ["instruction-cache", { ...stalled("fetch", 30), instructions: 2000 * WARPS }, stalled("fetch", 29)],
  ["instruction-cache", { ...stalled("fetch", 30), instructions: 2000 * WARPS }, { instructions: 1999 * WARPS }],
  ["integer-math", { ...BUSY, alu: 70 }, { alu: 69 }],
  ["integer-math", { ...BUSY, fmaHeavy: 80, ...fused("f", 0) }, { faddRate: undefined }],
  ["integer-math", { ...BUSY, sfu: 30, ...fused("f", 0.09) }, fused("f", 0.11)],
  ["local-memory", { memory: 70, localLoads: 25, globalLoads: 75, dramBytes: 1e6 }, { globalLoads: 76 }],
  ["local-memory", { spills: 5, instructions: 100 }, { spills: 4 }],
  ["memory-latency", stalled("memory", 50), stalled("memory", 49)],
  ["memory-latency", stalled("memory", 50), { memory: undefined, dram: undefined }],
  ["narrow-access", { ...stalled("memory", 40), ...loading(4, 4) }, stalled("memory", 39)],
  ["narrow-access", { ...stalled("memory", 40), ...loading(4, 4) }, loading(5, 4)],
  ["narrow-access", { ...stalled("memory", 40), instructions: 35 * WARPS, dramRate: 1e10 }, { instructions: 36 * WARPS }],
  ["registers", { theoreticalOccupancy: 37.5, ...capped({ registerLimit: 3 }) }, { theoreticalOccupancy: 50, registerLimit: 4 }],
  ["shared-memory", { theoreticalOccupancy: 37.5, ...capped({ sharedLimit: 3 }) }, { theoreticalOccupancy: 50, sharedLimit: 4 }],
  ["slow-math", { ...BUSY, issue: 60, sfu: 15, ...fused("f", 0.5) }, { sfu: 14 }],
  ["slow-math", { ...BUSY, issue: 30, sfu: 80 }, { sfu: 79 }],
  ["uncoalesced", { memory: 70, globalSectors: 100, idealGlobalSectors: 75 }, { idealGlobalSectors: 76 }],
  ["uncoalesced", { memory: 70, loadedPerSector: 4, sectorsPerLoad: 5 }, { sectorsPerLoad: 1 }],
  ["uncoalesced", { memory: 70, sectorsPerLoad: 32 }, { cc: "10.0" }],
  ["unfused-fp32", { ...BUSY, fp32: 80, fadd: 25, fmul: 25, ffma: 50 }, { ffma: 51 }],
];

test.each(CASES)("%s from %j, and not with %j", async (cause, least, nearest) => {
  expect((await reported(least)).ids).toContain(cause);
  expect((await reported({ ...least, ...nearest })).ids).not.toContain(cause);
});

describe("a pass over 16-bit data", () => {
  const pass = { ...BUSY, ...loading(48, 2), ...stalled("memory", 25), instructions: 400 * WARPS, dramBytes: 8e7 };
  const sectors = { globalSectors: pass.globalLoads, idealGlobalSectors: pass.globalLoads };

  test.each([
    ["integer-math", { alu: 75 }],
    ["reuse", { issue: 55, lsu: 85, l1: 85, memory: 85 }],
  ])("has narrow loads, where floats would have %s", async (other, loads) => {
    const { ids, page } = await reported({ ...pass, ...sectors, ...loads });
    expect(ids).toEqual(["narrow-access"]);
    expect(await page()).toContain("A thread loads 2.0 bytes at a time, so every element takes an address");
    expect((await reported({ ...pass, ...sectors, ...loads, ...loading(48, 4) })).ids).toEqual([other]);
  });

  test("is known by its parameters where the counters could also mean a shared value", async () => {
    const older = { ...pass, alu: 75, loadedPerSector: undefined };
    expect((await reported({ ...older, name: "k(const __nv_bfloat16 *, int)" })).ids).toEqual(["narrow-access"]);
    expect((await reported({ ...older, name: "k(const float *, int)" })).ids).toEqual(["integer-math"]);
  });
});

describe("a stray double", () => {
  const converting = { ...BUSY, issue: 50, sfu: 85, fp64: 11, ...fused("f", 0.2), ...fused("d", 0.11) };

  test.each(["k(const float2 *, float2 *, double)", "void k<float>(const T1 *, T1 *)"])("leads in %s", async (name) => {
    const { ids, page } = await reported({ ...converting, name });
    expect(ids).toEqual(["fp64"]);
    expect(await page()).toContain("None of its parameters is an array of doubles, which suggests a stray one.");
  });

  test("is not suspected where the data is double", async () => {
    expect((await reported({ name: "k(const double *, double *, int)", fp64: 22, sfu: 7 })).ids).toEqual([]);
    expect((await reported({ name: "k", fp64: 22, sfu: 7 })).ids).toEqual([]);
  });
});

test("an excess that only the stores show is not stated of all sectors", async () => {
  const { page } = await reported({ memory: 70, loadEfficiency: 100, storeEfficiency: 25 });
  expect(await page()).toContain("75.0% of its global store sectors are excess");
});

test("advice names CUDA C++ only for a kernel that is written in it", async () => {
  const numba = "cudapy::__main__::k(Array<float, 1, C, mutable, aligned>)";
  const narrow = { ...stalled("memory", 80), ...loading(1, 4) };
  expect(await (await reported(narrow)).page()).toContain("`float4`");
  for (const name of [numba, "k"])
    expect(await (await reported({ ...narrow, name })).page()).not.toMatch(/float4|C\+\+/);
  expect(await (await reported({ name: numba, fp64: 40, sfu: 20 })).page()).toContain("`float32()`");
});
