import { occupancyOf } from "../gpu/occupancy.js";
import type { Notice } from "../model/notice.js";
import { highest } from "../support/collections.js";
import type { DiagnosedKernel } from "./diagnosed-kernel.js";
import { NEARLY_ALL, PASSES_DIFFER } from "./levels.js";
import { modelInputs, WAVES_ROUNDING } from "./residency.js";

/** ncu prints sizes to three digits, which could tip a block over the edge. */
const ROUNDED_DOWN = 0.995;
/** Assumed: so little shared memory limits no launch, however the driver divides it from L1. */
const FEW_SHARED_BYTES = 512;
/** Assumed: launches that differ by this factor, and by more than a cold start's time, do different work. */
const MIXED = { factor: 2, ns: 5000 };

function occupancyNotices(kernel: DiagnosedKernel): Notice[] {
  const { metrics, residency, label } = kernel;
  const { theoreticalOccupancy: reported, achievedOccupancy: achieved } = metrics;
  const inputs = modelInputs(kernel, residency.cc);
  if (reported === undefined) return [];
  if (achieved !== undefined && achieved > reported / NEARLY_ALL + 1)
    return [{ id: "over-occupied", kernel: label, reported: achieved, expected: reported }];
  if (!inputs) return [];
  const { sharedBytes } = inputs.resources;
  const expected = occupancyOf(inputs.gpu, {
    ...inputs.resources,
    sharedBytes: sharedBytes && sharedBytes * ROUNDED_DOWN,
  }).percent;
  // Less than the model is no contradiction where something it cannot see may be the limit.
  const seesAll =
    metrics.registers !== undefined &&
    (sharedBytes ?? FEW_SHARED_BYTES) < FEW_SHARED_BYTES &&
    (metrics.sharedLimit ?? metrics.barrierLimit) === undefined;
  const disagrees = reported > expected + 1 || (seesAll && reported < expected - 1);
  return disagrees ? [{ id: "occupancy-disagrees", kernel: label, reported, expected }] : [];
}

function waveNotices({ metrics, steadyResources, residency, label }: DiagnosedKernel): Notice[] {
  const { blocks, sms, blocksPerSm } = residency;
  const reported = metrics.waves;
  // Clusters are placed by GPC, which leaves some SMs out.
  if (reported === undefined || blocks === null || !sms || metrics.clusterSize || !steadyResources) return [];
  const expected = blocks / (sms * (blocksPerSm ?? 1));
  const excess = blocksPerSm === null ? reported - expected : Math.abs(reported - expected);
  return excess > WAVES_ROUNDING + expected / 1000 ? [{ id: "waves-disagree", kernel: label, reported, expected }] : [];
}

/** Figures of one kernel that cannot all be true, or that an average would misrepresent. */
export function kernelNotices(kernel: DiagnosedKernel, isMajor: boolean): Notice[] {
  const notices = [...occupancyNotices(kernel), ...waveNotices(kernel)];
  const { minNs, maxNs, metrics, label } = kernel;
  const percent = highest(metrics.l1HitRate, metrics.l2HitRate) ?? 0;
  if (percent > 100 * PASSES_DIFFER) notices.push({ id: "hit-rate", kernel: label, percent });
  if (isMajor && minNs !== null && maxNs !== null && maxNs > MIXED.factor * minNs && maxNs - minNs > MIXED.ns)
    notices.push({ id: "mixed-work", kernel: label, minNs, maxNs });
  return notices;
}
