import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { WARP } from "../../gpu/occupancy.js";
import { gainLeaving } from "../gain.js";
import { arithmeticShare } from "../loads.js";
import { executedIf, total } from "../source/listing.js";
import { OPCODES } from "../source/sass.js";
import type { Subject } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  pipePercent: number;
  /** The data is narrower, and is converted to double on the way. */
  converted: boolean;
  /** How many times slower than FP32 this GPU runs FP64. */
  slowdown: number | undefined;
}

const LEAST_PERCENT = 20;
/** Conversions for each FP64 instruction. A double `pow` of a float has the fewest. */
const LEAST_CONVERSIONS = 0.004;
/** Graphics GPUs run FP64 at 1/32 or 1/64 of FP32's rate, and data-centre GPUs at half. */
const SLOW = 8;
const FAST_FP64 = ["6.0", "7.0", "8.0", "9.0", "10.0"];
/** Double functions take longer series, and two instructions for each constant. */
const REMOVED_FOR_EACH = 2.5;
const KEPT_INSTRUCTIONS = 0.4;

function isConverted({ metrics, listing }: Subject): boolean {
  if (listing) {
    const [conversions = 0, doubles = 0] = [OPCODES.toFp64, OPCODES.fp64].map((kind) =>
      total(listing.sites, executedIf(kind)),
    );
    return conversions >= LEAST_CONVERSIONS * doubles;
  }
  const { idealGlobalSectors, loadRequests = 0, storeRequests = 0, sfu = 0, fp64 = 0 } = metrics;
  const bytes = ((idealGlobalSectors ?? 0) * SECTOR_BYTES) / WARP / (loadRequests + storeRequests);
  // Conversions go through the special function pipe. Accesses of 8 bytes suggest that the data is double.
  return sfu >= fp64 / 5 && Math.round(bytes) !== 8;
}

/** Double precision where single would do, often from a literal without an `f`. */
export const fp64: Rule<"fp64", Evidence> = {
  id: "fp64",
  fillsSm: true,
  explains: ["busy-unit", "memory-wait"],
  canCheck: ({ kernel, metrics }) => metrics.fp64 !== undefined || (kernel.hasRules && metrics.issue !== undefined),
  find(subject) {
    const { metrics, listing, residency, thresholds } = subject;
    const { fp64: pipePercent = 0, ffmaPeak, dfmaPeak, issue = 0 } = metrics;
    if (pipePercent < LEAST_PERCENT) return null;
    const slowdown = ffmaPeak && dfmaPeak ? ffmaPeak / dfmaPeak : undefined;
    const isSlow = slowdown ? slowdown >= SLOW : residency.cc !== null && !FAST_FP64.includes(residency.cc);
    const converted = isConverted(subject);
    // A details page cannot show conversions. Below its roof, the pipe is then no honest limit that excuses doubles.
    const mayBeConverted =
      !listing && metrics.sfu === undefined && pipePercent < thresholds.low && issue >= thresholds.low;
    if (!converted && !mayBeConverted && !(isSlow && pipePercent >= thresholds.low)) return null;
    const share = arithmeticShare(metrics, "fp64") ?? (isSlow ? 0 : pipePercent / 2 / (issue || 100));
    return {
      gain: gainLeaving(subject, {
        instructions: Math.max(KEPT_INSTRUCTIONS, 1 - REMOVED_FOR_EACH * share),
        others: [Math.max(0, 1 - (2 * pipePercent) / 100)],
      }),
      evidence: { pipePercent, converted, slowdown: isSlow ? slowdown : undefined },
      weight: (site) => executedIf(OPCODES.fp64)(site) + executedIf(OPCODES.toFp64)(site),
    };
  },
};
