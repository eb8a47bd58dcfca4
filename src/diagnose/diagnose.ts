import type { Kernel } from "../model/kernel.js";
import type { CauseId } from "./causes/rules.js";
import { busiestUnit, classify, type HardwareUnit, type KernelClass, unitAtRoof } from "./classify.js";
import type { Cause } from "./find-causes.js";
import { findCauses, uncheckedCauses } from "./find-causes.js";
import { type Origin, originOf } from "./origin.js";
import { type DeclaredDevice, type Residency, residencyOf } from "./residency.js";
import { type RooflinePoint, rooflinePoint } from "./roofline.js";
import type { Thresholds } from "./thresholds.js";

/** What limits a kernel, and what to change. */
export interface Diagnosis {
  class: KernelClass;
  /** The unit at its roof, if any. */
  unit: HardwareUnit | null;
  busiest: { unit: HardwareUnit; percent: number } | null;
  causes: Cause[];
  /** Causes that the capture can neither show nor rule out. */
  unchecked: CauseId[];
  origin: Origin;
  residency: Residency;
  roofline: RooflinePoint | null;
}

export function diagnose(kernel: Kernel, device: DeclaredDevice, thresholds: Thresholds): Diagnosis {
  const { metrics } = kernel;
  const residency = residencyOf(kernel, device);
  const kernelClass = classify(metrics, residency, thresholds);
  const origin = originOf(kernel.name);
  const subject = { kernel, metrics, residency, class: kernelClass, origin, thresholds };
  const causes = kernel.failed === kernel.launches ? [] : findCauses(subject);
  const unit = unitAtRoof(metrics, kernelClass, thresholds);
  return {
    class: kernelClass,
    unit,
    busiest: unit ? { unit, percent: metrics[unit] ?? 0 } : busiestUnit(metrics, kernelClass),
    causes,
    unchecked: origin === "library" && kernelClass !== "unknown" ? [] : uncheckedCauses(subject, causes),
    origin,
    residency,
    roofline: rooflinePoint(kernel),
  };
}
