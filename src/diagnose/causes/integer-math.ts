import { highest } from "../../support/collections.js";
import { gainLeaving, load, NEAR_BUSIEST } from "../gain.js";
import { BUSY_PERCENT } from "../levels.js";
import { arithmeticShare } from "../loads.js";
import { streamsNarrowData } from "../signs/load-width.js";
import { avoidable, canCheck } from "../signs/special-pipe.js";
import { executedIf } from "../source/listing.js";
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

/** Assumed: what tidier indexing leaves of the integer work. */
const KEPT = 0.6;

function inDivisions(subject: Subject): Detection<Evidence> | null {
  const found = avoidable("integer", subject);
  if (!found) return null;
  const [inferred, pipePercent] = [!found.weight, subject.metrics.sfu];
  const evidence = { divides: true, divisionPercent: found.evidence.percent, inferred, pipePercent };
  // Conversions of narrow values use that pipe too.
  return { ...found, evidence, later: inferred && streamsNarrowData(subject) };
}

function inBusyPipe(subject: Subject): Detection<Evidence> | null {
  const { alu, fmaHeavy, lsu = 0, compute = 0 } = subject.metrics;
  // The heavy pipe runs FP32 too, so its load is integer work only where the FP32 instructions were counted.
  const pipePercent = highest(alu, arithmeticShare(subject.metrics, "fp32") === undefined ? 0 : fmaHeavy) ?? 0;
  // Where loads are as busy, the integer work is their addresses, and goes when they do.
  if (pipePercent < BUSY_PERCENT || pipePercent < Math.max(lsu, NEAR_BUSIEST * compute)) return null;
  if (!showsWaste(subject) || streamsNarrowData(subject)) return null;
  return {
    gain: gainLeaving(subject, { instructions: KEPT, others: [1 - (1 - KEPT) * load(pipePercent)] }),
    evidence: { divides: false, divisionPercent: undefined, inferred: false, pipePercent },
    weight: executedIf("integer"),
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
