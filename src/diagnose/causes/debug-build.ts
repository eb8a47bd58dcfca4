import { gainLeaving } from "../gain.js";
import { REAL_SHARE } from "../levels.js";
import { executions } from "../source/listing.js";
import { knowsStall } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  waitCycles: number | undefined;
  movePercent: number | undefined;
}

// Fitted on the debug build of the imaging program.
/** Optimised code waits two to four cycles for a result. `-G` makes every instruction wait out the longest latency. */
const LEAST_WAIT_CYCLES = 8;
/** Assumed. */
const KEPT_INSTRUCTIONS = 0.12;

/** Built with `-G`, which turns the optimiser off, so the profile says nothing about the real code. */
export const debugBuild: Rule<"debug-build", Evidence> = {
  id: "debug-build",
  ownOnly: true,
  lineless: true,
  voidsTheRest: true,
  canCheck: knowsStall("latency"),
  find(subject) {
    const { metrics, listing } = subject;
    const { latencyStall = 0, alu, issue = 0, tensor = 0, fp64 = 0 } = metrics;
    const moves = listing ? executions(listing.sites, "move") / listing.executed : undefined;
    // Matrix and FP64 instructions have long fixed latencies of their own.
    const waits =
      latencyStall >= LEAST_WAIT_CYCLES && Math.max(tensor, fp64) < (alu ?? issue) && (alu ?? issue) >= issue;
    // `-G` also copies each value between registers, through the ALU.
    if (!waits || (moves ?? 1) < REAL_SHARE) return null;
    return {
      gain: gainLeaving(subject, { instructions: KEPT_INSTRUCTIONS }),
      evidence: { waitCycles: metrics.latencyStall, movePercent: moves && 100 * moves },
      always: true,
    };
  },
};
