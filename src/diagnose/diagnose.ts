import type { KernelCode } from "../model/code.js";
import type { Kernel } from "../model/kernel.js";
import { compact } from "../support/collections.js";
import type { CauseId } from "./causes/rules.js";
import { busiestUnit, classify, type HardwareUnit, isHonestRoof, type KernelClass, unitAtRoof } from "./classify.js";
import { type Cause, findCauses, type SetAside, uncheckedCauses } from "./find-causes.js";
import { type Language, languageOf } from "./language.js";
import { hidesDram, unitLoads } from "./loads.js";
import { type Origin, originOf } from "./origin.js";
import { type Rates, ratesOf } from "./rates.js";
import { type DeclaredDevice, type Residency, residencyOf } from "./residency.js";
import { type RooflinePoint, rooflinePoint } from "./roofline.js";
import type { FilePlace } from "./source/lines.js";
import { listingOf } from "./source/listing.js";
import { largestWaits, type Wait } from "./stalls.js";
import type { Thresholds } from "./thresholds.js";

/** What limits a kernel, and what to change. */
export interface Diagnosis {
  class: KernelClass;
  /** The unit at its roof, if any. */
  unit: HardwareUnit | null;
  /** That unit is DRAM, or a floating-point or tensor pipe, and no cause shows that its work is avoidable. */
  honestRoof: boolean;
  busiest: { unit: HardwareUnit; percent: number } | null;
  causes: Cause[];
  /** A fault that the counters show, but whose removal would gain too little. */
  setAside: SetAside | null;
  /** Causes that the capture can neither show nor rule out. */
  unchecked: CauseId[];
  waits: Wait[];
  /** What the source page has of it. */
  source: "lines" | "opcodes" | null;
  /** The GPU has no DRAM counters, so nothing shows whether its bandwidth is used up. */
  dramHidden: boolean;
  origin: Origin;
  language: Language;
  residency: Residency;
  rates: Rates;
  roofline: RooflinePoint | null;
}

/** What a diagnosis needs besides the kernel. */
export interface DiagnosisContext {
  device: DeclaredDevice;
  thresholds: Thresholds;
  programs: string[];
  codeOf(kernel: Kernel): KernelCode | null;
  placeOf(path: string): FilePlace;
}

export function diagnose(
  kernel: Kernel,
  { device, thresholds, programs, codeOf, placeOf }: DiagnosisContext,
): Diagnosis {
  const residency = residencyOf(kernel, device);
  const rates = ratesOf(kernel, residency);
  const metrics = unitLoads(kernel, residency.cc, rates);
  const kernelClass = classify(metrics, residency, thresholds);
  const origin = originOf(kernel.name);
  const code = origin === "own" ? codeOf(kernel) : null;
  const listing = code && listingOf(code);
  const subject = { kernel, metrics, listing, residency, class: kernelClass, origin, thresholds };
  const { causes, setAside } =
    kernel.failed === kernel.launches ? { causes: [], setAside: null } : findCauses(subject, placeOf);
  const unit = unitAtRoof(metrics, kernelClass, thresholds);
  return {
    class: kernelClass,
    unit,
    honestRoof: unit !== null && isHonestRoof(unit, metrics) && causes.length === 0,
    busiest: unit ? { unit, percent: metrics[unit] ?? 0 } : busiestUnit(metrics, kernelClass),
    causes: compact(causes),
    setAside,
    unchecked: origin === "library" && kernelClass !== "unknown" ? [] : uncheckedCauses(subject, causes),
    waits: compact(largestWaits(metrics)),
    source: listing && (listing.hasLines ? "lines" : "opcodes"),
    dramHidden: hidesDram(metrics, residency.cc),
    origin,
    language: languageOf(kernel, listing, programs),
    residency,
    rates,
    roofline: rooflinePoint(rates),
  };
}
