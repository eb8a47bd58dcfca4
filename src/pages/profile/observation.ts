import type { DiagnosedKernel } from "../../diagnose/diagnosed-kernel.js";
import type { CauseLine } from "../../diagnose/source/lines.js";
import type { Wait } from "../../diagnose/stalls.js";
import type { Thresholds } from "../../diagnose/thresholds.js";
import type { NcuAdvice } from "../../model/launch.js";
import { type Speed, speedOf } from "./speed.js";

/** What is said of a kernel that has no cause. */
export type Standing =
  /** A unit is full, and the capture cannot show whether its work is needed. */
  | "unchecked-roof"
  | "unchecked-unit"
  /** A unit is full of work that is needed, or in which the counters show no waste. */
  | "roof"
  | "full-unit"
  /** It is near the best tensor-core kernels of its kind, or too short to get there. */
  | "near-best"
  | "library"
  | "little-to-gain"
  | "open";

/** A kernel with the sentences that its paragraph gets. */
export interface Observation extends DiagnosedKernel {
  speed: Speed;
  hasCounters: boolean;
  standing: Standing | null;
  /** The lines of its first cause. */
  firstLines: (CauseLine & { isAll: boolean })[];
  /** The SM's figure cannot be told from its loads and stores. */
  mayBeLoads: boolean;
  tellsBusiest: boolean;
  toldWaits: Wait[];
  tellsOccupancy: boolean;
  /** A text page gives the section that the advice stands in, and not its rule. */
  toldAdvice: (NcuAdvice & { isSection: boolean }) | null;
}

const MOST_WAITS = 2;
/** Only the largest kernels have room for their waits. */
const MOST_WITH_WAITS = 3;
const OCCUPANCY_CAUSES: (string | undefined)[] = ["registers", "shared-memory", "block-size"];

export function hasCounters({ metrics }: DiagnosedKernel): boolean {
  return (metrics.compute ?? metrics.memory ?? metrics.dram) !== undefined;
}

function standingOf({ unit, honestRoof, unchecked, origin, dramHidden, nearBest }: DiagnosedKernel): Standing {
  if (nearBest && !honestRoof) return origin === "own" ? "near-best" : "library";
  if (unit && unchecked.length > 0 && origin !== "library" && !nearBest)
    return honestRoof ? "unchecked-roof" : "unchecked-unit";
  if (unit) return honestRoof ? "roof" : "full-unit";
  if (unchecked.length > 0 || dramHidden) return "open";
  return origin === "library" ? "library" : "little-to-gain";
}

export function observationOf(kernel: DiagnosedKernel, rank: number, { low, leastGain }: Thresholds): Observation {
  const { causes, unit, matrix, metrics, origin, ncuAdvice, residency } = kernel;
  const [first] = causes;
  const isPlain = !first && !unit && !matrix;
  const explainsWaits = kernel.honestRoof || first?.id === "debug-build" || "stallPercent" in (first?.evidence ?? {});
  // A tensor-core kernel's warps wait by design, and ncu's advice for it is mostly about occupancy.
  const isOwnScalar = origin === "own" && !matrix && first?.id !== "tensor-cores";
  return {
    ...kernel,
    speed: speedOf(kernel),
    hasCounters: hasCounters(kernel),
    standing: first ? null : standingOf(kernel),
    firstLines: (first?.lines ?? []).map((line) => ({ ...line, isAll: Math.round(line.share) === 100 })),
    mayBeLoads: isPlain && kernel.class === "compute-bound" && metrics.memory === undefined,
    tellsBusiest:
      isPlain && (kernel.busiest?.percent ?? 0) > low && !["latency-bound", "launch-starved"].includes(kernel.class),
    toldWaits:
      rank < MOST_WITH_WAITS && !explainsWaits && !matrix && first?.id !== "tensor-cores"
        ? kernel.waits.slice(0, MOST_WAITS)
        : [],
    tellsOccupancy:
      isOwnScalar &&
      residency.steps.length > 0 &&
      !unit &&
      (!first || kernel.class === "unknown") &&
      !OCCUPANCY_CAUSES.includes(first?.id),
    toldAdvice:
      isOwnScalar && ncuAdvice && ncuAdvice.speedup > leastGain
        ? { ...ncuAdvice, isSection: !/^\w+[A-Z]\w+$/.test(ncuAdvice.rule) }
        : null,
  };
}
