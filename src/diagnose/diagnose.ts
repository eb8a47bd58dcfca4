import { chipOfBoard } from "../gpu/architectures.js";
import { type Framework, frameworkOf } from "../identity/framework.js";
import { type Authorship, identify, wholeOf } from "../identity/identify.js";
import { isCollective, libraryName } from "../identity/library-name.js";
import type { KernelCode } from "../model/code.js";
import { countedNs, dramBytes, type Kernel, meanNs, type Whole } from "../model/kernel.js";
import { compact, highest } from "../support/collections.js";
import type { CauseId } from "./causes/rules.js";
import {
  busiestUnit,
  classify,
  type HardwareUnit,
  isHonestRoof,
  type KernelClass,
  leavesSmsIdle,
  shownLoad,
  unitAtRoof,
} from "./classify.js";
import { type Cause, findCauses, type SetAside, uncheckedCauses } from "./find-causes.js";
import { hidesDram, unitLoads } from "./loads.js";
import { gainToBest } from "./matrix/matrix-gain.js";
import { type MatrixKernel, matrixSubject } from "./matrix/matrix-kernel.js";
import { type Rates, type RooflinePoint, ratesOf, rooflinePoint } from "./rates.js";
import { type DeclaredDevice, type Residency, residencyOf } from "./residency.js";
import type { FilePlace } from "./source/lines.js";
import { type Listing, listingOf } from "./source/listing.js";
import { largestWaits, type Wait } from "./stalls.js";
import { memoryPercent, type Subject } from "./subject.js";
import type { Thresholds } from "./thresholds.js";

/** What limits a kernel, and what to change. */
export interface Diagnosis extends Authorship {
  class: KernelClass;
  /** The unit at its roof, if any. */
  unit: HardwareUnit | null;
  /** It is compute-bound with the SM past its roof, whether or not the capture names the unit. */
  smAtRoof: boolean;
  /** The unit at its roof is DRAM, or a floating-point or tensor pipe, and no cause shows that its work is avoidable. */
  honestRoof: boolean;
  /** It is on the tensor cores, and a good kernel of its kind and size would gain too little to list. */
  nearBest: boolean;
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
  /** The row is not one kernel, but a whole CUDA graph, replayed range or OptiX command list. */
  whole: Whole | null;
  /** Whose terms the advice on its call takes. Null where the capture shows none, or several. */
  framework: Framework | null;
  /** Null unless it runs on the tensor cores. */
  matrix: MatrixKernel | null;
  residency: Residency;
  rates: Rates;
  roofline: RooflinePoint | null;
}

/** What a diagnosis needs besides the kernel. */
export interface DiagnosisContext {
  device: DeclaredDevice;
  thresholds: Thresholds;
  programs: string[];
  /** What the program's kernels were made with. */
  neighbours?: ReadonlySet<string | null>;
  codeOf(kernel: Kernel): KernelCode | null;
  placeOf(path: string): FilePlace;
}

/** Only the user's own kernels get a listing, since nobody edits the others. */
function authorshipOf(
  { name, block, metrics }: Kernel,
  code: KernelCode | null,
  { programs, neighbours }: DiagnosisContext,
): Authorship & { listing: Listing | null } {
  const instructions = code?.instructions ?? [];
  const ownFiles = instructions.find(({ lines }) => lines.length > 0)?.lines.map(({ path }) => path);
  const authorship = identify(name, { block, staticShared: metrics.staticShared, programs, neighbours, ownFiles });
  const isListed = code && authorship.origin === "own";
  return { ...authorship, listing: isListed ? listingOf({ name, executed: code.executed, instructions }) : null };
}

export function diagnose(kernel: Kernel, context: DiagnosisContext): Diagnosis {
  const { device, thresholds, codeOf, placeOf } = context;
  const residency = residencyOf(kernel, device);
  const rates = ratesOf(kernel, residency);
  const metrics = unitLoads(kernel, residency.cc, rates);
  const { listing, ...authorship } = authorshipOf(kernel, codeOf(kernel), context);
  const { origin, language } = authorship;
  const library = libraryName(kernel.name);
  // A whole graph or range has no launch shape, and no one kernel to change.
  const whole = wholeOf(kernel.name);
  // A collective has few blocks by design, and spends its time waiting for the other GPUs.
  const hasNoCause = whole !== null || isCollective(kernel.name);
  // One block fills an SM for the tensor cores.
  const isFull = rates.onTensorCores && residency.waves !== null && residency.sms !== null && !leavesSmsIdle(residency);
  const grid = whole ? { blocks: null, waves: null } : isFull && { waves: 1 };
  const kernelClass = classify(metrics, { ...residency, ...grid }, thresholds);
  const [chip, ns] = [chipOfBoard(residency.cc, kernel.gpu), countedNs(kernel)];
  const scalar: Subject = {
    ...{ kernel, metrics, listing, residency, rates, class: kernelClass, origin, language, library, chip, thresholds },
    peakPercent: highest(metrics.compute, memoryPercent(metrics)),
    meanNs: meanNs(kernel),
    dramBytes: dramBytes(kernel),
    rampShare: ns ? Math.min(1, chip.rampNs / ns) : 0,
  };
  const onTensorCores = matrixSubject(scalar);
  const subject = onTensorCores ?? scalar;
  const { causes, setAside } =
    kernel.failed === kernel.launches || hasNoCause ? { causes: [], setAside: null } : findCauses(subject, placeOf);
  const nearBest =
    onTensorCores !== null &&
    metrics.tensor !== undefined &&
    causes.length === 0 &&
    100 * gainToBest(onTensorCores) < thresholds.leastGain;
  const unit = unitAtRoof(metrics, kernelClass, thresholds);
  const busiest = unit ?? busiestUnit(metrics, kernelClass);
  return {
    class: kernelClass,
    unit,
    smAtRoof: kernelClass === "compute-bound" && (kernel.metrics.compute ?? 0) > thresholds.roof,
    honestRoof: unit !== null && isHonestRoof(unit, metrics) && causes.length === 0,
    nearBest,
    busiest: busiest && { unit: busiest, percent: shownLoad(busiest, metrics) },
    causes: compact(causes),
    setAside,
    unchecked:
      hasNoCause || nearBest || (origin === "library" && kernelClass !== "unknown")
        ? []
        : uncheckedCauses(subject, causes),
    waits: compact(largestWaits(metrics)),
    source: listing && (listing.hasLines ? "lines" : "opcodes"),
    dramHidden: hidesDram(metrics, residency.cc),
    ...authorship,
    whole,
    framework: frameworkOf(authorship, context.neighbours),
    matrix: onTensorCores?.matrix ?? null,
    residency,
    rates,
    roofline: rooflinePoint(rates),
  };
}
