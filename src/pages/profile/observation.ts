import type { DiagnosedKernel } from "../../diagnose/diagnosed-kernel.js";
import { IDLE_PERCENT } from "../../diagnose/levels.js";
import { rateFigures } from "../../diagnose/rates.js";
import type { CauseLine } from "../../diagnose/source/lines.js";
import type { Wait } from "../../diagnose/stalls.js";
import type { Thresholds } from "../../diagnose/thresholds.js";
import type { Figure } from "../../model/figure.js";
import type { NcuAdvice } from "../../model/launch.js";

/** What is said of a kernel that has no cause. */
export type Standing =
  /** A unit is full, and the capture cannot show whether its work is needed. */
  | "unchecked-roof"
  | "unchecked-unit"
  /** A unit is full of work that is needed, or in which the counters show no waste. */
  | "roof"
  | "full-unit"
  /** A unit is full in a library's or a compiler's kernel, whose code no rule looks at. */
  | "others-unit"
  /** It is near the best tensor-core kernels of its kind, or too short to get there. */
  | "near-best"
  | "library"
  /** Its code is another's, and nothing shows in its call. */
  | "others"
  | "little-to-gain"
  | "open";

/** A kernel's rates, ready to print. */
export interface Speed {
  operations: Figure;
  peakOperations: Figure;
  bytes: Figure;
  /** Which of the two is large enough for a sentence. */
  tellsOperations: boolean;
  tellsBytes: boolean;
  /** The class has not already given the tensor pipe's load. */
  tellsPipe: boolean;
}

/** A kernel with the sentences that its paragraph gets. */
export interface Observation extends DiagnosedKernel {
  speed: Speed;
  hasCounters: boolean;
  standing: Standing | null;
  /** The lines of its first cause. */
  firstLines: (CauseLine & { isAll: boolean })[];
  /** The SM's figure cannot be told from its loads and stores. */
  mayBeLoads: boolean;
  /** Memory may be at its roof, with no counter to show it. */
  mayHideRoof: boolean;
  tellsBusiest: boolean;
  toldWaits: Wait[];
  tellsOccupancy: boolean;
  /** A text page gives the section that the advice stands in, and not its rule. */
  toldAdvice: (NcuAdvice & { isSection: boolean }) | null;
}

const MOST_WAITS = 2;
/** Only the largest kernels have room for their waits. */
const MOST_WITH_WAITS = 3;
const OCCUPANCY_CAUSES = ["registers", "shared-memory", "block-size"];

export function hasCounters({ metrics }: DiagnosedKernel): boolean {
  return (metrics.compute ?? metrics.memory ?? metrics.dram) !== undefined;
}

export function speedOf({ rates, matrix, causes, unit }: DiagnosedKernel): Speed {
  const { operationRate: operations, peakOperationRate: peakOperations, byteRate: bytes } = rateFigures(rates);
  const isProduct = matrix !== null || causes.some(({ id }) => id === "tensor-cores");
  return {
    operations,
    peakOperations,
    bytes,
    tellsOperations: operations.value !== null && (isProduct || (rates.operationsPercent ?? 0) >= IDLE_PERCENT),
    tellsPipe: Boolean(matrix?.tensorPercent) && unit !== "tensor",
    tellsBytes: (rates.bytesPercent ?? 0) >= (isProduct ? 2 : 1) * IDLE_PERCENT,
  };
}

function standingOf({ unit, honestRoof, unchecked, origin, dramHidden, nearBest }: DiagnosedKernel): Standing {
  if (nearBest && !honestRoof) return origin === "own" ? "near-best" : "library";
  if (unit && !honestRoof && origin !== "own") return "others-unit";
  if (unit && unchecked.length > 0 && origin !== "library" && !nearBest)
    return honestRoof ? "unchecked-roof" : "unchecked-unit";
  if (unit) return honestRoof ? "roof" : "full-unit";
  if (unchecked.length > 0 || dramHidden) return "open";
  return origin === "own" ? "little-to-gain" : "others";
}

export function observationOf(kernel: DiagnosedKernel, rank: number, { low, leastGain }: Thresholds): Observation {
  const { causes, unit, matrix, metrics, origin, ncuAdvice, residency } = kernel;
  const [first] = causes;
  const isPlain = !first && !unit && !matrix;
  const explainsWaits = kernel.honestRoof || first?.id === "debug-build" || "stallPercent" in (first?.evidence ?? {});
  // A tensor-core kernel's warps wait by design, and ncu's advice for it is mostly about occupancy.
  const isScalar = !matrix && first?.id !== "tensor-cores";
  const isOwnScalar = isScalar && origin === "own";
  const leavesOccupancyOpen = !first || (kernel.class === "unknown" && !OCCUPANCY_CAUSES.includes(first.id));
  return {
    ...kernel,
    speed: speedOf(kernel),
    hasCounters: hasCounters(kernel),
    standing: first ? null : standingOf(kernel),
    firstLines: (first?.lines ?? []).map((line) => ({ ...line, isAll: Math.round(line.share) === 100 })),
    mayBeLoads: isPlain && kernel.class === "compute-bound" && metrics.memory === undefined,
    mayHideRoof: kernel.dramHidden && !unit,
    tellsBusiest:
      isPlain && (kernel.busiest?.percent ?? 0) > low && !["latency-bound", "launch-starved"].includes(kernel.class),
    toldWaits: rank < MOST_WITH_WAITS && !explainsWaits && isScalar ? kernel.waits.slice(0, MOST_WAITS) : [],
    tellsOccupancy: isOwnScalar && residency.steps.length > 0 && !unit && leavesOccupancyOpen,
    toldAdvice:
      isOwnScalar && ncuAdvice && ncuAdvice.speedup > leastGain
        ? { ...ncuAdvice, isSection: !/^\w+[A-Z]\w+$/.test(ncuAdvice.rule) }
        : null,
  };
}
