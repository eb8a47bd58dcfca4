import { OPERAND_BYTES } from "../../gpu/architectures.js";
import { bestGain } from "../matrix/matrix-gain.js";
import type { MatrixSubject } from "../matrix/matrix-kernel.js";
import { operandLoads } from "../matrix/operand-loads.js";
import { namedType } from "../signs/element-types.js";
import { executedIf } from "../source/listing.js";
import type { Detection, Rule } from "./rule.js";

export interface Evidence {
  /** That a thread loads at once. */
  bytes: number | undefined;
  /** What a library's name gives: the elements that it loads at once, or else the older architecture that it is for. */
  elements?: number | undefined;
  builtFor?: number | undefined;
  convolution: boolean;
}

/** Tensor-core kernels copy 16 bytes a thread. A library falls back to 8, 4 or 2, with slack for a mixture. */
const MOST_BYTES = 12;

function inLibrary(subject: MatrixSubject): Detection<Evidence> | null {
  const { kernel, residency, metrics, library } = subject;
  const { alignment, architecture, kind } = library ?? {};
  const bytes = operandLoads(subject)?.bytes;
  const size = OPERAND_BYTES[namedType(kernel.name) ?? "FP64"];
  // FP64 kernels always load one element.
  const isNarrow = alignment && size < OPERAND_BYTES.FP64 && alignment * size < MOST_BYTES;
  // Without counters for its loads, a product for an older major version is the sign of such a fallback.
  const isOlder =
    metrics.loadRequests === undefined &&
    kind === "matmul" &&
    !alignment &&
    architecture &&
    Math.floor(architecture / 10) < Math.floor(Number(residency.cc));
  if (!isNarrow && !isOlder && (bytes ?? MOST_BYTES) >= MOST_BYTES) return null;
  return {
    gain: bestGain(subject, true),
    evidence: {
      bytes,
      elements: isNarrow ? alignment : undefined,
      builtFor: isOlder ? architecture : undefined,
      convolution: kind === "convolution",
    },
  };
}

function inOwnKernel(subject: MatrixSubject): Detection<Evidence> | null {
  const loads = operandLoads(subject);
  // Triton widens every load that it can prove aligned. In CUDA, only rows that straddle sectors show it.
  if (!loads?.isByElement || loads.isStrided || !(loads.isMisaligned || subject.language === "triton")) return null;
  const evidence = { bytes: loads.bytes, convolution: false };
  return { gain: bestGain(subject), evidence, weight: executedIf("globalLoad") };
}

/** Rows do not start on 16 bytes, so operands are loaded an element at a time, and neither `cp.async` nor TMA can copy them. */
export const alignment: Rule<"alignment", Evidence, MatrixSubject> = {
  id: "alignment",
  ofTheCall: true,
  showsInName: true,
  explains: ["memory-wait", "busy-unit", "unused-gpu"],
  canCheck: ({ metrics }) => metrics.loadRequests !== undefined,
  find: (subject) => (subject.origin === "own" ? inOwnKernel(subject) : inLibrary(subject)),
};
