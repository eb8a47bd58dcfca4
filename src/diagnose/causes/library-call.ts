import { headroom } from "../gain.js";
import { peakPercent } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  peak: number;
  tensor: number | undefined;
  attention: boolean;
}

/** A library tunes its own registers, tiles and waits. Far from every roof, the call is what can change. */
export const libraryCall: Rule<"library-call", Evidence> = {
  id: "library-call",
  lineless: true,
  ofTheCall: true,
  canCheck: () => true,
  find({ kernel, metrics, thresholds, origin }) {
    const peak = peakPercent(metrics);
    if (origin !== "library" || peak === undefined || peak >= thresholds.low) return null;
    const attention = /sdpa|flash|fmha/i.test(kernel.name);
    return { gain: headroom(peak), evidence: { peak, tensor: metrics.tensor, attention }, symptom: "unused-gpu" };
  },
};
