import { expect, test } from "vitest";
import { folder, rawPage } from "../helpers.js";

const page = async (launches) => (await folder({ "a.csv": rawPage(launches) }).run("report", "a.csv")).out;
const SGEMM = { name: "ampere_sgemm_128x64_nn", ns: 900_000, compute: 80, memory: 40, sms: 132 };

test.each([
  ["void at::native::reduce_kernel<512>(T1)", /allow TF32 with `torch.backends.cuda.matmul.allow_tf32/, /JAX|CUPY/],
  ["cupy_add__float32_float32_float32", /allow TF32 with `CUPY_TF32=1`, or/, /torch/i],
  ["loop_add_fusion_3", /jax.default_matmul_precision/, /torch/i],
  ["pack(float *)", /allow TF32 with cuBLAS's `CUBLAS_COMPUTE_32F_FAST_TF32`/, /autocast/],
])("cuBLAS beside %s is advised in that program's terms", async (name, wanted, unwanted) => {
  const text = await page([SGEMM, { name, ns: 1000 }]);
  expect(text).toMatch(wanted);
  expect(text).not.toMatch(unwanted);
});

test("an OptiX command list is called one", async () => {
  expect(await page([{ name: "cmdlist", ns: 9000 }])).toContain("`cmdlist`, a whole OptiX command list, takes");
});

test("a no-break space does not split a kernel", async () => {
  const name = "void blur<17, 1>(const float *)";
  const names = [name.replace(" ", "\u00a0"), name, name.replaceAll(" ", "\u00a0")];
  const place = folder({ "a.csv": rawPage(names.map((one) => ({ name: one, ns: 1000 }))) });
  expect((await place.json("report", "a.csv")).kernels).toMatchObject([{ name, launches: 3 }]);
});

test("Numba's tags give one label across builds, and two within a run", async () => {
  const blur = (tag) => ({ name: `cudapy::__main__::blur[abi:v${tag}](Array<float, 1>)`, ns: 1000 * tag });
  const place = folder({
    "a.csv": rawPage([blur(1)]),
    "b.csv": rawPage([blur(2)], 2),
    "both.csv": rawPage([blur(1), blur(2)]),
  });
  const { out } = await place.run("compare", "--baseline", "a.csv", "--candidate", "b.csv");
  expect(out).toContain("| `blur` |");
  expect(out).not.toContain("(1)");
  const { kernels } = await place.json("report", "both.csv");
  expect(new Set(kernels.map(({ label }) => label)).size).toBe(2);
});
