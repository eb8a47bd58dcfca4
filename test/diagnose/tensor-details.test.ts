import { expect, test } from "vitest";
import { folder, quoted } from "../helpers.js";
import { IDLE, reported } from "./tensor-launch.js";

const HEADER = "ID,Kernel Name,Block Size,Grid Size,CC,Section Name,Metric Name,Metric Unit,Metric Value";

/** A details page as ncu 2023 prints it, which does not give the number of SMs. */
async function details({ name = "product(__half *)", grid, waves, active = 970_000, l1 = 30, issue = 10 }, rules) {
  const figures = [
    ["Duration", "msecond", 1],
    ["Elapsed Cycles", "cycle", 1e6],
    ["SM Active Cycles", "cycle", active],
    ["Compute (SM) Throughput", "%", 30],
    ["Memory Throughput", "%", l1],
    ["L1/TEX Cache Throughput", "%", l1],
    ["L2 Cache Throughput", "%", 10],
    ["DRAM Throughput", "%", 5],
    ["Issue Slots Busy", "%", issue],
    ["L2 Hit Rate", "%", 90],
    ["Registers Per Thread", "register/thread", 250],
    ["Static Shared Memory Per Block", "Kbyte/block", 8.19],
    ["Waves Per SM", "", waves],
    ["Block Limit SM", "block", 32],
    ["Block Limit Registers", "block", 1],
    ["Block Limit Shared Mem", "block", 3],
    ["Block Limit Warps", "block", 8],
  ];
  const launch = [0, name, "(256, 1, 1)", `(${grid}, 1, 1)`, "8.0", "Section"];
  const rows = [
    [...HEADER.split(","), "Rule Name", "Rule Type", "Rule Description"],
    ...figures.map((figure) => [...launch, ...figure]),
    ...Object.entries(rules).map(([rule, text]) => [...launch, "", "", "", rule, "WRN", text]),
  ];
  return (await folder({ "a.csv": `${rows.map(quoted).join("\n")}\n` }).json("report", "a.csv")).kernels[0];
}

const TENSOR = { HighPipeUtilization: "Tensor is the highest-utilized pipeline (30.0%) based on active cycles." };

test("a small grid is found by the SMs that ncu's rule quotes", async () => {
  const rule = "The grid is configured to execute only 4 blocks, which is less than the GPU's 108 multiprocessors.";
  const kernel = await details({ grid: 4, waves: 0.04, active: 36_000 }, { ...TENSOR, LaunchConfiguration: rule });
  expect([kernel.residency.sms, kernel.causes[0].evidence.idleSms]).toEqual([108, 104]);
});

test("the waves give the SMs only where one number fits", async () => {
  const kernel = await details({ grid: 112, waves: 1.04, active: 520_000 }, TENSOR);
  expect([kernel.residency.sms, kernel.causes[0].id]).toEqual([108, "tail-wave"]);
  expect((await details({ grid: 4, waves: 0.04 }, TENSOR)).residency.sms).toBeNull();
});

test("the quoted share of the FP32 peak gives a rate, and shows a product off the tensor cores", async () => {
  const launch = { name: "product(float *)", grid: 1080, waves: "10.00", l1: 90, issue: 23 };
  const quoting = (percent) => ({
    SOLFPRoofline: `The kernel achieved ${percent}% of this device's fp32 peak performance and  close to 0% of its fp64 peak performance.`,
  });
  const kernel = await details(launch, quoting(20));
  expect(kernel.rates).toMatchObject({ estimated: true, operations: 0.2 * 128 * 108e6 });
  expect(kernel.causes.map(({ id }) => id)).toContain("tensor-cores");
  expect(await details(launch, quoting(3))).toMatchObject({ causes: [], rates: { operations: null } });
});

test.each([
  ["8.6", "ampere_hgemm_128x128_nn", "FP16"],
  ["8.6", "ampere_igemm_int8_128x128_ldg4_nn", "INT8"],
  ["7.5", "void magma_sgemmEx_kernel<float, __nv_bfloat16, __nv_bfloat16>(int)", "FP16"],
])("on CC %s, the name %s shows unused tensor cores", async (cc, name, type) => {
  const { kernel } = await reported({ ...IDLE, cc, name });
  expect(kernel.causes[0]).toMatchObject({ id: "tensor-cores", evidence: { type } });
});

test.each([
  ["volta_fp16_s884gemm_fp16_128x128_ldg8_f2f_nn", "cuBLAS gemm f16 128x128 nn"],
  ["fmha_cutlassF_f16_aligned_64x64_rf_sm75(int)", "PyTorch attention fprop f16 64x64"],
])("the name %s shows the tensor cores", async (name, label) => {
  expect((await reported({ ...IDLE, cc: "7.5", name })).kernel).toMatchObject({ label, matrix: { mma: "mma.sync" } });
});
