// Without opcodes, the special function pipe is the only trace of a division or a math function.

import type { Metrics } from "../../gpu/metrics.js";
import type { Detection } from "../causes/rule.js";
import { gainLeaving } from "../gain.js";
import { SPARED_PERCENT } from "../levels.js";
import { arithmeticShare, floatShare } from "../loads.js";
import { exactMath, integerDivisions } from "../source/expansions.js";
import type { Subject } from "../subject.js";

/** A scheduler's four lanes of the pipe take a warp's instruction in 8 cycles. */
export const SPECIAL_CYCLES = 8;
/** Floating-point work among the instructions. The labelled divisions have under 0.01, and the functions far more. */
const MOST_FLOAT = 0.1;
/** Exact functions branch to a slow path, and intrinsics never do. Fitted between shade_hits_v2 and bilateral. */
const LEAST_BRANCHES_FOR_EACH = 0.4;
/**
 * Instructions that a cheaper form does without: for each special one, and for each branch of a longer routine. Loops
 * branch too, so branches raise the estimate only so many times. Fitted on block_sum, minhash, tone_curve and gravity.
 */
const REMOVED = { integer: 5.5, float: 7, branch: 8, mostRaised: 2.5, most: 0.65 };
/** From this percent of its peak on, the SM alone sets the time. Fitted on the planted, everyday and field sets. */
const SM_LIMITS = 74;

export const canCheck = ({ metrics, listing }: Subject): boolean =>
  listing !== null || (metrics.sfu !== undefined && metrics.activeThreads !== undefined);

/** Which kind of work the special instructions belong to, and the share of all instructions that is avoidable. */
export function specialWork(metrics: Metrics): { kind: "integer" | "float"; removable: number } | null {
  const { sfu = 0, issue, branchInstructions, instructions } = metrics;
  if (sfu < SPARED_PERCENT || !issue || arithmeticShare(metrics, "fp32") === undefined) return null;
  const kind = floatShare(metrics) < MOST_FLOAT && (metrics.fp16 ?? 0) < SPARED_PERCENT ? "integer" : "float";
  const special = sfu / SPECIAL_CYCLES / issue;
  const branches = branchInstructions !== undefined && instructions ? branchInstructions / instructions : undefined;
  const isExact = special * REMOVED.float < 1 && (branches ?? special) >= LEAST_BRANCHES_FOR_EACH * special;
  if (kind === "float" && !isExact) return { kind, removable: 0 };
  const least = special * REMOVED[kind];
  const byBranches = Math.min(REMOVED.mostRaised * least, (branches ?? 0) * REMOVED.branch);
  return { kind, removable: Math.min(REMOVED.most, Math.max(least, byBranches)) };
}

/** The divisions or exact functions that are worth removing. Only those that the opcodes show have a weight. */
export function avoidable(kind: "integer" | "float", subject: Subject): Detection<{ percent: number }> | null {
  const { metrics, listing, thresholds } = subject;
  const special = specialWork(metrics);
  const found = listing && (kind === "integer" ? integerDivisions : exactMath)(listing);
  const share = found?.share ?? (special?.kind === kind ? special.removable : 0);
  if (100 * share < thresholds.leastGain) return null;
  // Fewer instructions save time only as far as the SM is the limit.
  const others = [1 - share * Math.min(1, (metrics.compute ?? 0) / SM_LIMITS)];
  const gain = gainLeaving(subject, { instructions: 1 - share, others });
  return { gain, evidence: { percent: 100 * share }, weight: found?.weight };
}
