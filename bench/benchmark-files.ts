// Large files of two benchmark tools: one with many samples, and one with many settings.
import { writeFileSync } from "node:fs";

const noisy = (seconds: number, at: number): number => seconds * (1 + ((at * 7919) % 1000) / 20_000);

/** pytest-benchmark keeps every round unless it is told not to. 1,000 tests of 2,000 rounds take about 45 MB. */
export function manyRounds(path: string, tests = 1000, rounds = 2000): string {
  const benchmarks = Array.from({ length: tests }, (_, test) => {
    const seconds = (test + 1) * 1e-6;
    const data = Array.from({ length: rounds }, (_, at) => noisy(seconds, at));
    const stats = { min: seconds, max: seconds * 1.05, median: seconds * 1.025, rounds, data };
    return { name: `test_step[${test}]`, fullname: `test.py::test_step[${test}]`, stats };
  });
  writeFileSync(path, JSON.stringify({ machine_info: { node: "node" }, benchmarks }));
  return path;
}

/** nvbench's results for 20 benchmarks, each with 100 settings at 5 sizes. */
export function manyStates(path: string): string {
  const summary = (tag: string, value: number): object => ({
    tag,
    description: "What this summary is, in about as many words as nvbench uses",
    data: [{ name: "value", type: "float64", value: String(value) }],
  });
  const stateOf = (_: unknown, at: number): object => {
    const axes = {
      Elements: 4 ** (8 + Math.floor(at / 100)),
      Threads: 32 * (1 + (at % 10)),
      Items: Math.floor((at % 100) / 10),
    };
    const seconds = noisy(axes.Elements * 1e-9, at);
    return {
      device: 0,
      axis_values: Object.entries(axes).map(([name, value]) => ({ name, type: "int64", value: String(value) })),
      summaries: [
        summary("nv/cold/sample_size", 500),
        ...["cpu/mean", "cpu/min", "cpu/max", "gpu/mean", "gpu/min", "gpu/max"].map((tag) =>
          summary(`nv/cold/time/${tag}`, seconds),
        ),
        summary("nv/cold/bw/item_rate", axes.Elements / seconds),
      ],
    };
  };
  const benchmarks = Array.from({ length: 20 }, (_, at) => ({
    name: `scan${at}`,
    states: Array.from({ length: 500 }, stateOf),
  }));
  writeFileSync(path, JSON.stringify({ devices: [{ id: 0, name: "GPU", number_of_sms: 132 }], benchmarks }, null, 2));
  return path;
}
