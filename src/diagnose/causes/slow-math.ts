import { gainLeaving, gainWithout, load } from "../gain.js";
import { canCheck, specialWork } from "../signs/special-pipe.js";
import { exactMath } from "../source/expansions.js";
import { executedIf } from "../source/listing.js";
import { OPCODES } from "../source/sass.js";
import { type Subject, showsWaste } from "../subject.js";
import type { Detection, Rule } from "./rule.js";

export interface Evidence {
  /** Of the instructions, where the opcodes show it. */
  instructionPercent: number | undefined;
  pipePercent: number | undefined;
  /** The functions are the fast ones already, and there are too many of them. */
  saturated: boolean;
}

/** Assumed: what sharing results leaves of the special functions. */
const KEPT = 0.5;

function inExactFunctions(subject: Subject): Detection<Evidence> | null {
  const { metrics, listing } = subject;
  const special = specialWork(metrics);
  const found = listing && exactMath(listing);
  const share = found?.share ?? (special?.kind === "float" ? special.removable : 0);
  if (100 * share < subject.thresholds.leastGain || !showsWaste(subject)) return null;
  return {
    gain: gainWithout(subject, share),
    evidence: { instructionPercent: found ? 100 * share : undefined, pipePercent: metrics.sfu, saturated: false },
    symptom: "busy-unit",
    ...(found && { weight: found.weight }),
  };
}

function inSaturatedPipe(subject: Subject): Detection<Evidence> | null {
  const { metrics, thresholds } = subject;
  const { sfu = 0 } = metrics;
  if (sfu < thresholds.roof || specialWork(metrics)?.kind === "integer" || !showsWaste(subject)) return null;
  return {
    gain: gainLeaving(subject, { others: [load(KEPT * sfu)] }),
    evidence: { instructionPercent: undefined, pipePercent: sfu, saturated: true },
    weight: executedIf(OPCODES.special),
    symptom: "busy-unit",
  };
}

/** Exact division, roots and math functions take tens of instructions each, where an intrinsic takes two. */
export const slowMath: Rule<"slow-math", Evidence> = {
  id: "slow-math",
  fillsSm: true,
  ownOnly: true,
  canCheck,
  find: (subject) => inExactFunctions(subject) ?? inSaturatedPipe(subject),
};
