import { describe, expect, test } from "vitest";
import { ab, runs, verdicts } from "./experiments.js";

const compared = (before, after) => ab(runs("a", before), runs("b", after));
const kernel = (name, us, blocks = 100) => ({ name, ns: 1000 * us, grid: `(${blocks}, 1, 1)` });
const torch = (functor) =>
  `void at::native::vectorized_elementwise_kernel<4, at::native::${functor}, std::array<char *, 2>>(int, T2, T3)`;

test("two operations of one PyTorch template are two kernels, even in one place", async () => {
  const [gelu, fill] = [kernel(torch("GeluCUDAKernelImpl"), 90), kernel(torch("FillFunctor<float>"), 9)];
  const gemm = kernel("gemm(float*)", 500);
  for (const [before, after] of [
    [
      [gemm, gelu],
      [fill, gemm],
    ],
    [
      [gemm, gelu],
      [gemm, fill],
    ],
    [[gelu], [fill]],
  ])
    expect(Object.values(verdicts(await compared(before, after).json()))).toEqual(
      expect.arrayContaining(["added", "removed"]),
    );
});

describe("a pyramid's levels", () => {
  const levels = (times, grids) => times.map((us, at) => kernel("down(float*)", us, grids[at]));
  const before = levels([160, 40, 10], [4096, 1024, 256]);

  test("are one row once their grids have shifted", async () => {
    const sides = compared(before, levels([120, 30, 8], [1024, 256, 64]));
    expect(verdicts(await sides.json("--same-work"))).toEqual({ "down (3 shapes)": "faster" });
  });

  test("get no verdict as one row if their number changed too", async () => {
    const sides = compared(before, levels([160, 40, 10, 3], [1024, 256, 64, 16]));
    expect(Object.values(verdicts(await sides.json()))).toEqual(["inconclusive"]);
  });

  test("keep their own rows where one was dropped", async () => {
    const sides = compared(before, levels([40, 20], [1024, 256]));
    expect(verdicts(await sides.json())).toEqual({ "down #1": "removed", "down #2": "same", "down #3": "slower" });
  });
});

describe("names with a generated part", () => {
  const loops = (times) => Object.entries(times).map(([line, us]) => kernel(`relax_${line}_gpu`, us));
  const before = loops({ 40: 60, 52: 30, 70: 10 });

  test("pair in order when lines shift, which neither invents a regression nor hides one", async () => {
    expect(verdicts(await compared(before, loops({ 52: 60, 64: 30, 82: 20 })).json())).toEqual({
      "relax_40_gpu → relax_52_gpu": "same",
      "relax_52_gpu → relax_64_gpu": "same",
      "relax_70_gpu → relax_82_gpu": "slower",
    });
  });

  test("are one row when a loop was added", async () => {
    const { out } = await compared(before, loops({ 40: 1, 52: 60, 64: 30, 82: 10 })).run();
    expect(out).toContain("`relax (3 kernels) → relax (4 kernels)` as one row");
    expect(out).not.toMatch(/Regression|\*\*slower/);
  });

  test("pair across a changed hash", async () => {
    const warp = (hash, us) =>
      ["step", "solve"].map((name, at) => kernel(`${name}_${hash}_cuda_kernel_forward`, us[at]));
    const { kernels } = await compared(warp("0a1b2c3d", [50, 20]), warp("9f8e7d6c", [50, 40])).json();
    expect(kernels.map(({ verdict, renamed }) => `${verdict} ${renamed}`)).toEqual([
      "same renumbered",
      "slower renumbered",
    ]);
  });
});

test("among very many kernels a small one still gets its verdict, and the page says that it has no diagnosis", async () => {
  const many = (tiny) => [
    ...Array.from({ length: 10_001 }, (_, at) => kernel(`k${at}`, 100)),
    { ...kernel("tiny", tiny), compute: tiny },
  ];
  const { out } = await ab(runs("a", many(10), [1]), runs("b", many(40), [1])).run();
  expect(out).toContain("`tiny` goes from 10.0 µs to 40.0 µs");
  expect(out).not.toContain("Compute (SM) throughput");
  expect(out).toContain("only the 1,000 with most time are diagnosed");
}, 30_000);

test.each([
  ["another namespace", "fluid::update(float*)", "particles::update(int*)"],
  ["another word around it", "pack(float*)", "unpack(float*)"],
  ["reversed words", "rgb_to_yuv(float*)", "yuv_to_rgb(float*)"],
  ["another enumerator", "void act<(Op)0>(float*)", "void act<(Op)3>(float*)"],
  ["another function object", "void act<Gelu>(float*)", "void act<Fill>(float*)"],
])("%s is another kernel", async (_, was, is) => {
  const gemm = kernel("gemm(float*)", 500);
  const { kernels } = await compared([gemm, kernel(was, 100)], [gemm, kernel(is, 10)]).json();
  expect(kernels.map(({ verdict }) => verdict)).toEqual(["same", "removed", "added"]);
});

test.each([
  ["reduce0(float*)", "reduce6(float*)", "reduce0 → reduce6"],
  ["layer_norm(float*)", "layernorm_fused(float*)", "layer_norm → layernorm_fused"],
  ["v1::blur(float*)", "v2::blur(float*)", "blur"],
])("%s pairs with %s in its place", async (was, is, label) => {
  const gemm = kernel("gemm(float*)", 500);
  const { kernels } = await compared([gemm, kernel(was, 100)], [gemm, kernel(is, 50)]).json();
  expect(kernels[1]).toMatchObject({ verdict: "faster", label: expect.stringContaining(label) });
  expect(kernels[1].label).not.toContain("(1)");
});

test("overloads that each gain a parameter keep their partners", async () => {
  const overloads = (more) => [kernel(`reduce(float*${more})`, 100), kernel(`reduce(int*${more})`, 10)];
  expect(Object.values(verdicts(await compared(overloads(""), overloads(", int").reverse()).json()))).toEqual([
    "same",
    "same",
  ]);
});

test.each([[[100, 100]], [[100, 500]]])(
  "counters that swap between kernels of %j blocks invent no regression",
  async (grids) => {
    const fused = (order) =>
      order.map((at, number) => kernel(`triton_poi_fused_add_${number}`, [10, 90][at], grids[at]));
    const sides = compared(fused([0, 1]), fused([1, 0]));
    expect([(await sides.json()).verdict, (await sides.run("--fail-on", "slower")).code]).toEqual(["same", 0]);
  },
);
