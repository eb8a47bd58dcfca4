import type { Benchmark, Samples } from "../../model/benchmark.js";
import { amountOf, type Fields } from "./json.js";

export const NO_TIME: Pick<Benchmark, "runsNs" | "problem"> = {
  runsNs: [],
  problem: { kind: "failed", reason: "the file has no time for it" },
};

/** One run, whose time is the median of its samples, or their mean where the file has no median. */
export function summarised(
  { median, mean, min, max }: Fields,
  count: unknown,
  nsInUnit: number,
): Pick<Benchmark, "runsNs" | "samples" | "problem"> {
  const ns = (value: unknown): number | null => amountOf(value, nsInUnit) ?? null;
  const stated = ns(median) ?? ns(mean);
  if (stated === null) return NO_TIME;
  const statistic: Samples["statistic"] = ns(median) ? "median" : "mean";
  return { runsNs: [stated], samples: { statistic, count: amountOf(count) ?? null, minNs: ns(min), maxNs: ns(max) } };
}
