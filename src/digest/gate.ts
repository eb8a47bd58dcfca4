import type { ComparisonReport } from "./comparison-report.js";

/** Each gate also fails on everything before it. */
export const GATES = ["incorrect", "slower", "inconclusive"] as const;
export type Gate = (typeof GATES)[number];

/** The first gate that this comparison fails, up to the one asked for. */
export function failedGate({ candidates }: ComparisonReport, gate: Gate): Gate | undefined {
  const figures = candidates.flatMap(({ workloads }) =>
    workloads.flatMap(({ total, kernels, endToEnd }) => [total, ...kernels, ...endToEnd]),
  );
  const fails = {
    incorrect: candidates.some(({ verdict }) => verdict === "incorrect"),
    slower: figures.some(({ verdict }) => verdict === "slower"),
    inconclusive: candidates.some(({ verdict }) => verdict === "inconclusive"),
  };
  return GATES.slice(0, GATES.indexOf(gate) + 1).find((name) => fails[name]);
}
