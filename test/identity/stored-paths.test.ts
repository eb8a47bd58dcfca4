import { afterEach, expect, test, vi } from "vitest";
import { whoseFile } from "../../src/identity/whose-file.js";
import { sourceFileFinder } from "../../src/project/source-files.js";
import { replaceHomes } from "../../src/support/privacy.js";
import { folder, rawPage } from "../helpers.js";

afterEach(() => void vi.unstubAllEnvs());

test.each([
  "/usr/local/cuda-12.4/bin/../targets/x86_64-linux/include/cuda_fp16.hpp",
  "/usr/local/cuda/include/curand.h",
  "C:\\Program Files\\NVIDIA GPU Computing Toolkit\\CUDA\\v12.4\\include\\vector_types.h",
  "/sw/summit/cuda/11.0.3/include/cuComplex.h",
  "/home/ada/app/.venv/lib/python3.12/site-packages/triton/language/standard.py",
  "/home/ada/app/third_party/cutlass/include/cute/arch/copy_sm80.hpp",
  "/home/ada/cccl/cub/cub/block/block_scan.cuh",
])("%s is a vendor's", (path) => expect(whoseFile(path)).toBe("vendor"));

test.each([
  "/home/ada/cuda-imaging/include/blur.cuh",
  "/app/cuda/include/blur.cuh",
  "/home/ada/app/include/cuda/blur.cuh",
  "/home/ada/app/src/math_functions.h",
  "/home/ada/app/src/mma.h",
])("%s may be the user's", (path) => expect(whoseFile(path)).toBe("unknown"));

test("the folders above a project say nothing of its files", () => {
  expect(whoseFile("/usr/local/lib/app/blur.cu", "/usr/local/lib/app")).toBe("unknown");
});

test("two files with one base name stay two", () => {
  const find = sourceFileFinder(() => false);
  const paths = ["/build/a/ops.cuh", "/build/b/ops.cuh", "/build/b/../a/ops.cuh"];
  expect(paths.map((path) => find(path).file)).toEqual(["ops.cuh", "ops.cuh (2)", "ops.cuh"]);
});

test("this account's name leaves a stored command, wherever its folder is", () => {
  vi.stubEnv("USER", "ada");
  expect(replaceHomes("/big/ada/app --cache /tmp/torchinductor_ada --arch ada in/ada")).toBe(
    "/big/$USER/app --cache /tmp/torchinductor_$USER --arch ada in/ada",
  );
});

test.each([
  ["/home/users/bob/in", "~/in"],
  ["/global/homes/b/bob/in", "~/in"],
  ["/mnt/c/Users/bob/in", "~/in"],
  ["/home/b/in", "~/in"],
  ["ada@login:/in", "$USER@login:/in"],
])("%s is stored as %s", (path, stored) => {
  vi.stubEnv("USER", "ada");
  expect(replaceHomes(path)).toBe(stored);
});

test("a stored capture keeps nobody's account, and keeps its kernels apart", async () => {
  const names = ["ada", "bob"].map((account) => `void run<lambda at /ceph/${account}/main.cu:7>(int)`);
  const log = "==PROF== Connected to process 7 (/ceph/lab/ada/app)\nreading /scratch/ada/in.bin for /encoder/conv1\n";
  const place = folder({ "a.csv": log + rawPage(names.map((name) => ({ name, ns: 5 }))) });
  await place.run("new", "X", "a.csv");
  expect(place.read("data/0001-x/a.csv")).not.toMatch(/ada|bob/);
  expect(place.read("data/0001-x/a.csv")).toContain("/encoder/conv1");
  expect((await place.json("report", "data/0001-x")).kernels).toHaveLength(2);
});
