import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { WARP } from "../../gpu/occupancy.js";
import { gainLeaving } from "../gain.js";
import { IDLE_PERCENT } from "../levels.js";
import { arithmeticShare } from "../loads.js";
import { arrayWidths } from "../signs/element-types.js";
import { SPECIAL_CYCLES } from "../signs/special-pipe.js";
import { executedIf, executions, type Listing } from "../source/listing.js";
import { accessBytes, OPCODES } from "../source/sass.js";
import type { Subject } from "../subject.js";
import type { Rule } from "./rule.js";

/** What shows or suggests that the data is narrower than double. */
type Sign = "opcodes" | "parameters" | "counters";

export interface Evidence {
  pipePercent: number;
  /** The opcodes show narrower values being converted to double. */
  converted: boolean;
  sign: Sign | undefined;
  /** How many times slower than FP32 this GPU runs FP64. */
  slowdown: number | undefined;
}

const DOUBLE_BYTES = 8;
/** Where FP64 is fast, its instruction holds the pipe for two cycles. */
const CYCLES = 2;
/** Conversions for each FP64 instruction: the fewest in a `pow` of a float (mish), the most with one in and one out. */
const CONVERSIONS = { least: 0.004, most: 2 };
/** The special function pipe converts. Of the labelled kernels, mish has the least load on it for each FP64 percent. */
const LEAST_SPECIAL = 0.2;
/** Double functions take longer series, and two instructions for each constant. Fitted on gelu and black_scholes. */
const INSTRUCTIONS = { removedForEach: 2.5, leastKept: 0.4 };

function convertsInCode({ sites }: Listing): boolean {
  // Code that is all double converts its indices too, and the quadrant of a sine.
  const movesDoubles = sites.some(
    ({ opcode, executed }) => executed > 0 && OPCODES.globalAccess.test(opcode) && accessBytes(opcode) >= DOUBLE_BYTES,
  );
  const conversions = executions(sites, "floatToFp64") + (movesDoubles ? 0 : executions(sites, "integerToFp64"));
  return conversions > CONVERSIONS.least * executions(sites, "fp64");
}

function signOfNarrowData({ kernel, metrics, listing }: Subject, isSlow: boolean): Sign | undefined {
  if (listing) return convertsInCode(listing) ? "opcodes" : undefined;
  const { globalLoads = 0, globalStores = 0, idealGlobalSectors = globalLoads + globalStores } = metrics;
  const { loadRequests = 0, storeRequests = 0, sfu = 0, fp64 = 0 } = metrics;
  const widths = arrayWidths(kernel.name);
  if (widths.length > 0 && widths.every((width) => width !== null && width < DOUBLE_BYTES))
    return isSlow || sfu > CONVERSIONS.least * (SPECIAL_CYCLES / CYCLES) * fp64 ? "parameters" : undefined;
  const bytes = Math.round((idealGlobalSectors * SECTOR_BYTES) / WARP / (loadRequests + storeRequests));
  const converts = sfu >= LEAST_SPECIAL * fp64;
  return converts && bytes > 0 && bytes !== DOUBLE_BYTES && !hasOnlyDoubles(kernel.name) ? "counters" : undefined;
}

function hasOnlyDoubles(name: string): boolean {
  return arrayWidths(name).includes(DOUBLE_BYTES) && !/\b(?:float|__half)/.test(name);
}

/** Double precision where single would do, often from a literal without an `f`. */
export const fp64: Rule<"fp64", Evidence> = {
  id: "fp64",
  fillsSm: true,
  explains: ["busy-unit", "memory-wait"],
  canCheck: ({ kernel, metrics }) => metrics.fp64 !== undefined || (kernel.hasRules && metrics.issue !== undefined),
  find(subject) {
    const { kernel, metrics, listing, residency, thresholds } = subject;
    const { fp64: pipePercent = 0, ffmaPeak, dfmaPeak, issue = 0, sfu } = metrics;
    if (pipePercent === 0) return null;
    const isSlow = residency.cc !== null && !subject.chip.fastFp64;
    const share = arithmeticShare(metrics, "fp64") ?? (isSlow ? 0 : pipePercent / CYCLES / (issue || 100));
    const sign = signOfNarrowData(subject, isSlow);
    // One stray double leaves the FP64 pipe nearly idle, while its conversions fill the special function pipe.
    const conversions = listing
      ? executions(listing.sites, "fp64Conversion") / listing.executed
      : CONVERSIONS.most * share;
    const converting = sign && !isSlow ? Math.min(sfu ?? 0, conversions * issue * SPECIAL_CYCLES) : 0;
    if (pipePercent + converting < IDLE_PERCENT) return null;
    // A details page cannot show conversions. Below its roof, the pipe is then no honest limit that excuses doubles.
    const isUnexcused = !listing && sfu === undefined && issue >= thresholds.low && !hasOnlyDoubles(kernel.name);
    if (!sign && !(pipePercent >= thresholds.low ? isSlow : isUnexcused)) return null;
    return {
      gain: gainLeaving(subject, {
        instructions: Math.max(INSTRUCTIONS.leastKept, 1 - INSTRUCTIONS.removedForEach * share),
        others: [Math.max(0, 1 - Math.max(CYCLES * pipePercent, converting) / 100)],
      }),
      evidence: {
        pipePercent,
        converted: sign === "opcodes",
        sign,
        slowdown: isSlow && ffmaPeak && dfmaPeak ? ffmaPeak / dfmaPeak : undefined,
      },
      weight: executedIf("fp64", "fp64Conversion"),
    };
  },
};
