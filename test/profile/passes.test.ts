import { expect, test } from "vitest";
import { folder, quoted, rawPage, read } from "../helpers.js";

const FLUSH = {
  name: "void at::native::vectorized_elementwise_kernel<4, at::native::FillFunctor<int>, std::array<char *, 1>>(int, T2, T3)",
  ns: 85_000,
  registers: 16,
};
const config = (ns, registers, blocks = 512) => ({ name: "matmul", grid: `(${blocks}, 1, 1)`, ns, registers });
const [SLOW, BEST, SAME_SHAPE] = [config(90_000, 96, 4096), config(52_000, 232), config(70_000, 128)];
const times = (count, ...launches) => Array(count).fill(launches).flat();
/** As Triton times a configuration: a first call, five flushed, a warm-up, and more flushed. */
const trial = (one) => [one, ...times(5, FLUSH, one), ...times(2, one), ...times(6, FLUSH, one)];
const report = (...captures) => {
  const files = Object.fromEntries(captures.map((launches, at) => [`${at}.csv`, rawPage(launches, at + 1)]));
  return folder(files).json("report", ...Object.keys(files));
};
const rows = ({ kernels }) => kernels.map(({ label, launches, totalNs }) => [label, launches, totalNs]);

test.each([
  ["in the middle", [SLOW, BEST, SAME_SHAPE]],
  ["first", [BEST, SLOW, SAME_SHAPE]],
  ["last", [SLOW, SAME_SHAPE, BEST]],
])("autotuning trials are not the workload, with the winner %s", async (_, configs) => {
  const result = await report([...configs.flatMap(trial), ...times(3, BEST)]);
  expect(rows(result)).toEqual([["matmul", 3, 156_000]]);
  expect(result.kernels[0].metrics.registers).toBe(232);
  expect(result.notices).toContainEqual({ id: "autotuning", kernels: ["matmul"], configurations: 3, launches: 75 });
});

test("autotuning shows without its flushes, which a filter by name leaves out", async () => {
  expect(rows(await report([...times(9, SLOW), ...times(9, BEST), ...times(9, SAME_SHAPE), BEST]))).toEqual([
    ["matmul", 1, 52_000],
  ]);
});

test("autotuning shows when each trial first clears its outputs", async () => {
  const zero = { name: FLUSH.name.replace("<int>", "<float>"), ns: 3000 };
  const trials = [SLOW, BEST, SAME_SHAPE].flatMap((one) => times(6, FLUSH, zero, one));
  expect(rows(await report([zero, ...trials, BEST]))).toEqual([
    ["matmul", 1, 52_000],
    ["vectorized_elementwise_kernel<FillFunctor>", 1, 3000],
  ]);
});

test("Inductor's trials are left out with the library's, though the winner has another name", async () => {
  const library = { name: "ampere_sgemm_128x64_nn", ns: 70_000 };
  const templates = [SLOW, BEST, SLOW].map((one) => ({ ...one, name: "triton_mm" }));
  const winner = { ...BEST, name: "triton_tem_fused_mm_0" };
  const result = await report([...[library, ...templates].flatMap(trial), ...times(2, winner)]);
  expect(rows(result)).toEqual([["triton_tem_fused_mm_0", 2, 104_000]]);
});

const SIZES = [128, 512, 2048].map((blocks) => config(70 * blocks, 96, blocks));

test.each([
  ["a benchmark of one build at several sizes, and then a check", [...SIZES.flatMap(trial), SIZES[0]]],
  ["a benchmark of several sizes", [SLOW, BEST].flatMap(trial)],
  ["a benchmark that goes round twice", times(2, ...[BEST, SLOW].flatMap(trial))],
  ["the levels of a multigrid cycle", [4096, 1024, 64, 1024].flatMap((blocks) => times(6, config(5000, 32, blocks)))],
])("%s is the workload", async (_, launches) => {
  expect((await report(launches)).launches).toBe(launches.length);
});

test("trials that the capture ends in stay, and the page says what they may be", async () => {
  const { notices } = await report([SLOW, BEST].flatMap(trial));
  expect(notices).toMatchObject([{ id: "open-search", configurations: 2 }]);
});

/** So few blocks are a cause. */
const idle = (one) => ({ ...one, grid: `(${one.registers / 8}, 1, 1)`, compute: 5, memory: 4, waves: 0.05, sms: 132 });
const [LOSER, OTHER, WINNER] = [SLOW, SAME_SHAPE, BEST].map(idle);
const NEXT = { name: "next()", ns: 10 };
const advised = ({ recommendations }) => recommendations.flatMap(({ kernels }) => kernels);

test("a last configuration that wins and is then benchmarked is the workload", async () => {
  const result = await report([...[LOSER, OTHER, WINNER].flatMap(trial), WINNER, ...trial(WINNER)]);
  expect(rows(result)).toContainEqual(["matmul", 15, 780_000]);
  expect(advised(result)).toEqual(["matmul"]);
});

test.each([
  ["after a trial", [LOSER, WINNER].flatMap(trial)],
  ["at the start of a trial", [...trial(LOSER), WINNER, FLUSH, WINNER, FLUSH]],
  ["in a warm-up", [...trial(WINNER), LOSER, ...times(5, FLUSH, LOSER), LOSER]],
  ["without its flushes", [LOSER, WINNER, OTHER].flatMap((one) => times(9, one))],
  [
    "among Inductor's templates",
    [...[LOSER, OTHER].flatMap(trial), WINNER].map((one) => (one === FLUSH ? one : { ...one, name: "triton_mm" })),
  ],
])("a search that is cut off %s gets no first change", async (_, launches) => {
  const { out } = await folder({ "a.csv": rawPage(launches) }).run("report", "a.csv");
  expect(out).toMatch(/First change\*\*: none, since .* may belong to an autotuning search/);
  expect(advised(await report(launches))).toEqual([]);
});

test("where the last configuration may have won unseen, only it gets advice", async () => {
  const result = await report([...[LOSER, OTHER, WINNER].flatMap((one) => times(9, one)), NEXT]);
  expect(advised(result)).toEqual(["matmul #3"]);
  expect(result.notices[0]).toMatchObject({ id: "open-search", configurations: 3 });
});

test("a benchmark that goes on without its fastest configuration keeps its advice", async () => {
  expect(advised(await report([...[WINNER, LOSER].flatMap(trial), NEXT]))).toHaveLength(2);
});

test("start-up that takes much of the time is named", async () => {
  const loop = times(5, { name: "a", ns: 10 }, { name: "b", ns: 10 });
  const { notices } = await report([{ name: "algorithm_1", ns: 50 }, { name: "algorithm_2", ns: 50 }, ...loop]);
  expect(notices).toEqual([{ id: "start-up", count: 2, percent: 50 }]);
});

test("a counter pass lends the chosen configuration's counters, and no time", async () => {
  const counted = [SLOW, BEST, SAME_SHAPE].map((one) => ({ ...one, ns: 2 * one.ns, compute: one.registers / 4 }));
  const result = await report(counted, [...[SLOW, BEST, SAME_SHAPE].flatMap(trial), ...times(3, BEST)]);
  expect(rows(result)).toEqual([["matmul", 3, 156_000]]);
  expect(result.kernels[0].metrics.compute).toBe(58);
  expect(result.notices.map(({ id }) => id)).toEqual(["autotuning"]);
});

test.each([
  [
    "void at::<unnamed>::cunn_SoftMaxForward<4, float>(T2 *)",
    "void native::<unnamed>::cunn_SoftMaxForward<4, float>(T2 *)",
  ],
  ["_ZN3img4blurILi17ELb1EEEvPKfPf", "void img::blur<17, 1>(const float *, float *)"],
  ["blur", "void blur<17, 1>(const float *, float *)"],
])("%s joins %s", async (counted, timed) => {
  const result = await report(
    [{ name: counted, ns: 900, compute: 40 }],
    times(2, { name: timed, ns: 1000 }, { name: "add()", ns: 10 }),
  );
  expect(result.kernels[0]).toMatchObject({ name: timed, totalNs: 2000, metrics: { compute: 40 } });
});

const NSYS = `Time (%),Total Time (ns),Instances,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),Name
90,900000,10,90000,90000,89000,91000,1,"blur(float const*)"
10,100000,10,10000,10000,9900,10100,1,pack(float*)
`;
const blur = { name: "blur(const float *)", ns: 110_000, compute: 40 };

test("ncu lends counters to the times of an nsys summary", async () => {
  const result = await folder({ "n.csv": NSYS, "c.csv": rawPage([blur]) }).json("report", "c.csv", "n.csv");
  expect(rows(result)).toEqual([
    ["blur", 10, 900_000],
    ["pack", 10, 100_000],
  ]);
  expect(result.kernels[0].metrics.compute).toBe(40);
});

test.each([
  ["another size", [{ ...blur, ns: 9000 }]],
  ["two shapes", [blur, { ...blur, grid: "(7, 1, 1)" }]],
])("an nsys summary takes no counters of %s", async (_, launches) => {
  const place = folder({ "n.csv": NSYS, "c.csv": rawPage(launches) });
  await expect(place.json("report", "n.csv", "c.csv")).rejects.toThrow(/cuda_gpu_kern_gb_sum/);
});

test("kernels of two namespaces or template arguments are not one program", async () => {
  for (const names of [
    ["v1::blur(float *)", "v2::blur(float *)"],
    ["_Z4blurILi9EEvPf", "void blur<17>(float *)"],
  ]) {
    const launches = (name) => [
      { name: "load()", ns: 10 },
      { name, ns: 1000 },
    ];
    await expect(report(...names.map(launches))).rejects.toThrow(/not a repeat/);
  }
});

test("kernels that run only before the loop are start-up", async () => {
  const named = (...names) => names.map((name) => ({ name, ns: 10 }));
  const startUp = async (launches) => [...(await read(rawPage(launches))).startUp].map((key) => key.split("\n")[0]);
  expect(
    await startUp([...named("fill", "fill", "fill", "seed"), ...times(5, ...named("a", "b")), ...named("check")]),
  ).toEqual(["fill", "seed"]);
  expect(await startUp(named("a", "b", "c"))).toEqual([]);
});

test("one name and shape is split by its operations, unless a timed run cannot be", async () => {
  const header = ["ID", "Kernel Name", "Block Size", "Grid Size", "CC", "gpu__time_duration.sum"];
  const launches = [1, 4, 1, 4].map((size, id) => [
    id,
    "gemm",
    "(256, 1, 1)",
    "(10000, 1, 1)",
    "9.0",
    size * 1000,
    size * 1e9,
  ]);
  const table = [[...header, "sm__ops_path_tensor_src_fp16_dst_fp32.sum"], ["", "", "", "", "", "ns", ""], ...launches];
  const place = folder({
    "full.csv": `${table.map(quoted).join("\n")}\n`,
    "times.csv": rawPage([1, 4, 1, 4].map((size) => ({ name: "gemm", ns: size * 1000 }))),
  });
  expect(rows(await place.json("report", "full.csv"))).toEqual([
    ["gemm #2", 2, 8000],
    ["gemm #1", 2, 2000],
  ]);
  expect(rows(await place.json("report", "full.csv", "times.csv"))).toEqual([["gemm", 4, 10_000]]);
});

test.each(["graph", "range", "cmdlist"])("a whole %s gets no launch shape and no cause", async (name) => {
  const graph = { name, grid: "(16, 1, 1)", ns: 8e5, compute: 1, memory: 4, waves: 0.02, sms: 132 };
  const { kernels, notices } = await report([graph]);
  expect(kernels[0]).toMatchObject({ grid: null, causes: [] });
  expect(notices).toEqual([{ id: "whole-graphs", whole: name }]);
});
