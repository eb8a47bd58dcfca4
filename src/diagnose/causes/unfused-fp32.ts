import type { Metrics } from "../../gpu/metrics.js";
import { MATH_PIPES } from "../classify.js";
import { headroom } from "../gain.js";
import { MOSTLY, NEARLY_ALL, REAL_SHARE } from "../levels.js";
import { executedIf } from "../source/listing.js";
import { memoryPercent } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  unfusedPercent: number;
  savedPercent: number;
  fused: number | undefined;
  unfused: number | undefined;
  pipePercent: number | undefined;
}

/** The shares of FP32 instructions that are not fused, and that fusing could remove. */
function instructionMix(metrics: Metrics): { unfused: number; saved: number } | undefined {
  const [add, multiply, fused] =
    metrics.ffma === undefined
      ? [metrics.faddRate, metrics.fmulRate, metrics.ffmaRate]
      : [metrics.fadd, metrics.fmul, metrics.ffma];
  if (add !== undefined && multiply !== undefined && fused !== undefined) {
    const all = add + multiply + fused || 1;
    return { unfused: (add + multiply) / all, saved: Math.min(add, multiply) / all };
  }
  if (metrics.unfusedFp32 === undefined || metrics.fusedFp32 === undefined) return undefined;
  const unfused = metrics.unfusedFp32 / (metrics.unfusedFp32 + metrics.fusedFp32 || 1);
  // ncu's sentence does not count the adds, so little may be fused, as in part_fused and unlike gravity_v2.
  return { unfused, saved: unfused < MOSTLY ? 0 : unfused / 2 };
}

function fp32Percent({ fp32, issue, instructions, fusedFp32, unfusedFp32 }: Metrics): number | undefined {
  if (fp32 !== undefined || issue === undefined || !instructions || unfusedFp32 === undefined) return fp32;
  return (issue * (unfusedFp32 + (fusedFp32 ?? 0))) / instructions;
}

/** A multiply and an add issued apart, where one FMA would do both. */
export const unfusedFp32: Rule<"unfused-fp32", Evidence> = {
  id: "unfused-fp32",
  fillsSm: true,
  canCheck: ({ kernel, metrics }) =>
    instructionMix(metrics) !== undefined || (kernel.hasRules && metrics.instructions !== undefined),
  find({ metrics, class: kernelClass }) {
    const [mix, busy] = [instructionMix(metrics), fp32Percent(metrics)];
    if (!mix || mix.saved < REAL_SHARE || (busy === undefined && kernelClass !== "compute-bound")) return null;
    const others = MATH_PIPES.filter((pipe) => pipe !== "fp32" && pipe !== "fmaHeavy").map((pipe) => metrics[pipe]);
    // An SM that is busier than its issue slots is limited by some other pipe, named or not.
    if (NEARLY_ALL * (metrics.compute ?? 0) > Math.max(metrics.issue ?? 100, busy ?? 0)) others.push(metrics.compute);
    return {
      gain: busy === undefined ? null : Math.min((mix.saved * busy) / 100, headroom(memoryPercent(metrics), ...others)),
      evidence: {
        unfusedPercent: 100 * mix.unfused,
        savedPercent: 100 * mix.saved,
        fused: metrics.fusedFp32,
        unfused: metrics.unfusedFp32,
        pipePercent: busy,
      },
      weight: executedIf("separateFp32"),
    };
  },
};
