import { headroom } from "../gain.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  peak: number | undefined;
  attention: boolean;
  /** A product or convolution that is on the tensor cores already. */
  onTensorCores: boolean;
  /** It only converts a tensor between NCHW and NHWC. */
  convertsLayout: boolean;
}

/** A library tunes its own registers, tiles and waits. Far from every roof, the call is what can change. */
export const libraryCall: Rule<"library-call", Evidence> = {
  id: "library-call",
  lineless: true,
  ofTheCall: true,
  canCheck: () => true,
  find(subject) {
    const { kernel, library, peakPercent: peak, thresholds, origin, rates } = subject;
    if (origin !== "library") return null;
    const convertsLayout = /nchwToNhwc|nhwcToNchw/.test(kernel.name);
    const evidence = {
      peak,
      attention: library?.kind === "attention",
      onTensorCores: rates.onTensorCores,
      convertsLayout,
    };
    if (convertsLayout) return { gain: 1, evidence, atMost: true, replacesCode: true };
    if (peak === undefined || peak >= thresholds.low) return null;
    return { gain: Math.max(0, headroom(peak) - subject.rampShare), evidence, symptom: "unused-gpu", atMost: true };
  },
};
