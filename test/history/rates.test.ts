import { expect, test } from "vitest";
import { PRODUCT, rawPage } from "../diagnose/tensor-launch.js";
import { tree, yamlOf } from "./digests.js";

test("a rate that no counter gives stays an estimate in comparisons and history", async () => {
  const product = (time, tensor) =>
    rawPage({ ...PRODUCT, asyncMma: undefined, matrixLoads: 1e6, cc: "8.0", duration: time, cycles: time, tensor });
  const place = tree(yamlOf(1, "variants: {baseline: {}, next: {}}"), {
    "data/1-d/baseline-run1.csv": product(2e6, 15),
    "data/1-d/next-run1.csv": product(1e6, 30),
  });
  expect((await place.run("compare", "data/1-d")).out).toMatch(/Rates: about [\d.]+ TFLOP\/s .* → about 81.1 TFLOP/);
  expect((await place.run("history", "product")).out).toContain("| about 81.1 TFLOP/s |");
});
