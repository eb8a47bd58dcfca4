import { highest } from "../../support/collections.js";
import { gainLeaving, gainWithout, load, NEAR_BUSIEST } from "../gain.js";
import { arithmeticShare } from "../loads.js";
import { streamsNarrowData } from "../signs/load-width.js";
import { canCheck, specialWork } from "../signs/special-pipe.js";
import { integerDivisions } from "../source/expansions.js";
import { executedIf } from "../source/listing.js";
import { OPCODES } from "../source/sass.js";
import { type Subject, showsWaste } from "../subject.js";
import type { Detection, Rule } from "./rule.js";

export interface Evidence {
  /** False where an integer pipe is simply full. */
  divides: boolean;
  /** Of the instructions. */
  divisionPercent: number | undefined;
  /** The share is inferred from the special function pipe, and not read from opcodes. */
  inferred: boolean;
  pipePercent: number | undefined;
}

/** At a quarter less, the remedied minhash_v2 has the cause again. At a quarter more, median3x3_v2 loses it. */
const BUSY_PIPE = 70;
/** Assumed: what tidier indexing leaves of the integer work. */
const KEPT = 0.6;

function inDivisions(subject: Subject): Detection<Evidence> | null {
  const { metrics, listing } = subject;
  const special = specialWork(metrics);
  const found = listing && integerDivisions(listing);
  const share = found?.share ?? (special?.kind === "integer" ? special.removable : 0);
  if (100 * share < subject.thresholds.leastGain) return null;
  return {
    gain: gainWithout(subject, share),
    evidence: { divides: true, divisionPercent: 100 * share, inferred: !found, pipePercent: metrics.sfu },
    // Conversions of narrow values use that pipe too.
    ...(found ? { weight: found.weight } : { later: streamsNarrowData(subject) }),
  };
}

function inBusyPipe(subject: Subject): Detection<Evidence> | null {
  const { alu, fmaHeavy, lsu = 0, compute = 0 } = subject.metrics;
  // The heavy pipe runs FP32 too, so its load is integer work only where the FP32 instructions were counted.
  const pipePercent = highest(alu, arithmeticShare(subject.metrics, "fp32") === undefined ? 0 : fmaHeavy) ?? 0;
  // Where loads are as busy, the integer work is their addresses, and goes when they do.
  if (pipePercent < BUSY_PIPE || pipePercent < Math.max(lsu, NEAR_BUSIEST * compute) || !showsWaste(subject))
    return null;
  if (streamsNarrowData(subject)) return null;
  return {
    gain: gainLeaving(subject, { instructions: KEPT, others: [1 - (1 - KEPT) * load(pipePercent)] }),
    evidence: { divides: false, divisionPercent: undefined, inferred: false, pipePercent },
    weight: executedIf(OPCODES.integer),
    symptom: "busy-unit",
    atMost: true,
  };
}

/** The GPU has no integer divider, and half as many integer lanes as FP32 lanes. */
export const integerMath: Rule<"integer-math", Evidence> = {
  id: "integer-math",
  fillsSm: true,
  explains: ["busy-unit"],
  canCheck,
  find: (subject) => inDivisions(subject) ?? inBusyPipe(subject),
};
