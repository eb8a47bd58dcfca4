// Without opcodes, the special function pipe is the only trace of a division or a math function.
import type { Metrics } from "../../gpu/metrics.js";
import { arithmeticShare } from "../loads.js";
import type { Subject } from "../subject.js";

/** A scheduler's four lanes of the pipe take a warp's instruction in 8 cycles. */
export const SPECIAL_CYCLES = 8;
/** Any less, and the remedied row_softmax_v2 gets a cause. Any more, and the divisions of minhash go unseen. */
const LEAST_PERCENT = 15;
/** Floating-point work among the instructions. The labelled divisions have under 0.01, and the functions far more. */
const MOST_FLOAT = 0.1;
/** Exact functions branch to a slow path, and intrinsics never do. Fitted between shade_hits_v2 and bilateral. */
const LEAST_BRANCHES_FOR_EACH = 0.4;
/**
 * Instructions that a cheaper form does without: for each special one, and for each branch of a longer routine. Loops
 * branch too, so branches raise the estimate only so many times. Fitted on block_sum, minhash, tone_curve and gravity.
 */
const REMOVED = { integer: 5.5, float: 7, branch: 8, mostRaised: 2.5, most: 0.65 };

export const canCheck = ({ metrics, listing }: Subject): boolean =>
  listing !== null || (metrics.sfu !== undefined && metrics.activeThreads !== undefined);

/** Which kind of work the special instructions belong to, and the share of all instructions that is avoidable. */
export function specialWork(metrics: Metrics): { kind: "integer" | "float"; removable: number } | null {
  const { sfu = 0, issue, branchInstructions, instructions } = metrics;
  const single = arithmeticShare(metrics, "fp32");
  if (sfu < LEAST_PERCENT || !issue || single === undefined) return null;
  const float = single + (arithmeticShare(metrics, "fp64") ?? 0);
  const kind = float < MOST_FLOAT && (metrics.fp16 ?? 0) < LEAST_PERCENT ? "integer" : "float";
  const special = sfu / SPECIAL_CYCLES / issue;
  const branches = branchInstructions !== undefined && instructions ? branchInstructions / instructions : undefined;
  const isExact = special * REMOVED.float < 1 && (branches ?? special) >= LEAST_BRANCHES_FOR_EACH * special;
  if (kind === "float" && !isExact) return { kind, removable: 0 };
  const least = special * REMOVED[kind];
  const byBranches = Math.min(REMOVED.mostRaised * least, (branches ?? 0) * REMOVED.branch);
  return { kind, removable: Math.min(REMOVED.most, Math.max(least, byBranches)) };
}
