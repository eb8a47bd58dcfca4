// Without opcodes, the special function pipe is the only trace of a division or a math function.
import type { Metrics } from "../../gpu/metrics.js";
import { arithmeticShare } from "../loads.js";

/** The pipe takes a warp's instruction in 8 cycles, where a scheduler takes 1. */
const CYCLES = 8;
const LEAST_PERCENT = 15;
/** Floating-point work among the instructions, under which the pipe serves integer division. */
const MOST_FLOAT = 0.1;
/** Exact functions branch to a slow path for rare arguments, and intrinsics never do. */
const LEAST_BRANCHES_FOR_EACH = 0.4;
/** Instructions that a cheaper form does without: for each special one, and for each branch of a longer routine. */
const REMOVED = { integer: 5.5, float: 7, branch: 8 };
const MOST_REMOVED = 0.65;
/** Loops branch too, so branches may raise the estimate only this many times. */
const MOST_RAISED = 2.5;

/** Which kind of work the special instructions belong to, and the share of all instructions that is avoidable. */
export function specialWork(metrics: Metrics): { kind: "integer" | "float"; removable: number } | null {
  const { sfu = 0, issue, branchInstructions, instructions } = metrics;
  const single = arithmeticShare(metrics, "fp32");
  if (sfu < LEAST_PERCENT || !issue || single === undefined) return null;
  const float = single + (arithmeticShare(metrics, "fp64") ?? 0);
  const kind = float < MOST_FLOAT && (metrics.fp16 ?? 0) < LEAST_PERCENT ? "integer" : "float";
  const special = sfu / CYCLES / issue;
  const branches = branchInstructions !== undefined && instructions ? branchInstructions / instructions : undefined;
  const isExact = special * REMOVED.float < 1 && (branches ?? special) >= LEAST_BRANCHES_FOR_EACH * special;
  if (kind === "float" && !isExact) return { kind, removable: 0 };
  const least = special * REMOVED[kind];
  const byBranches = Math.min(MOST_RAISED * least, (branches ?? 0) * REMOVED.branch);
  return { kind, removable: Math.min(MOST_REMOVED, Math.max(least, byBranches)) };
}
