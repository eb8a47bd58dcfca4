import { expect, test } from "vitest";
import { ab, JITTER } from "./experiments.js";

/** Five traces of six steps, each with these kernels of so many µs. */
function traces(stem, stepUs, kernels) {
  const event = (cat, name, ts, dur, args = {}) => ({ ph: "X", cat, name, pid: 1, tid: 1, ts, dur, args });
  const step = (at, length) => [
    event("user_annotation", `ProfilerStep#${at}`, at * length, length),
    ...Object.entries(kernels).flatMap(([name, us], place) => {
      const [ts, correlation] = [at * length + 1000 * place + 10, 10 * at + place + 1];
      return [
        event("cuda_runtime", "cudaLaunchKernel", ts, 5, { correlation }),
        event("kernel", name, ts + 10, us + length / 1e5, { correlation, device: 0, stream: 7 }),
      ];
    }),
  ];
  return Object.fromEntries(
    JITTER.map((jitter, run) => [
      `${stem}${run}.json`,
      JSON.stringify({
        traceEvents: [0, 1, 2, 3, 4, 5].flatMap((at) => step(at, stepUs * jitter + stem.charCodeAt(0) / 10)),
      }),
    ]),
  );
}

test.each([
  [6000, "faster", 0],
  [10_000, "same", 0],
  [12_000, "slower", 1],
])("a step of %d µs with one more kernel is %s, whatever the kernels' total", async (us, verdict, code) => {
  const sides = ab(traces("a", 10_000, { gemm: 500 }), traces("b", us, { gemm: 500, sort: 800 }));
  expect((await sides.json()).verdict).toBe(verdict);
  const gated = await sides.run("--fail-on", "slower");
  expect([gated.code, /No verdict|kernel filter|replay mode|Same binary/.test(gated.out)]).toEqual([code, false]);
});
