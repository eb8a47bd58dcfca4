import { occupancyOf } from "../gpu/occupancy.js";
import { type Kernel, meanNs } from "../model/kernel.js";
import type { Notice } from "../model/notice.js";
import { highest } from "../support/collections.js";
import { modelInputs, type Residency, WAVES_ROUNDING } from "./residency.js";

/** Passes always differ a little, and no rule turns on the last points of a hit rate. */
const MOST_HIT_RATE = 102;

function occupancyNotices(kernel: Kernel, { cc }: Residency, label: string): Notice[] {
  const {
    theoreticalOccupancy: reported,
    achievedOccupancy: achieved,
    registers,
    sharedLimit,
    barrierLimit,
  } = kernel.metrics;
  const inputs = modelInputs(kernel, cc);
  if (reported === undefined) return [];
  // Achieved occupancy is counted in another pass, and can overshoot by a little.
  if (achieved !== undefined && achieved > reported * 1.1 + 1)
    return [{ id: "over-occupied", kernel: label, reported: achieved, expected: reported }];
  if (!inputs) return [];
  const { sharedBytes } = inputs.resources;
  // Rounded sizes could tip a block over the edge, so the upper bound takes them a little smaller.
  const expected = occupancyOf(inputs.gpu, {
    ...inputs.resources,
    sharedBytes: sharedBytes && sharedBytes * 0.995,
  }).percent;
  // Less than the model is no contradiction where something it cannot see may be the limit.
  const seesAll =
    registers !== undefined &&
    sharedBytes !== undefined &&
    sharedBytes < 512 &&
    sharedLimit === undefined &&
    barrierLimit === undefined;
  const disagrees = reported > expected + 1 || (seesAll && reported < expected - 1);
  return disagrees ? [{ id: "occupancy-disagrees", kernel: label, reported, expected }] : [];
}

function waveNotices(
  { metrics, steadyResources }: Kernel,
  { blocks, sms, blocksPerSm }: Residency,
  label: string,
): Notice[] {
  const reported = metrics.waves;
  // Clusters are placed by GPC, which leaves some SMs out.
  if (reported === undefined || blocks === null || !sms || metrics.clusterSize || !steadyResources) return [];
  const expected = blocks / (sms * (blocksPerSm ?? 1));
  const excess = blocksPerSm === null ? reported - expected : Math.abs(reported - expected);
  return excess > WAVES_ROUNDING + expected * 0.001
    ? [{ id: "waves-disagree", kernel: label, reported, expected }]
    : [];
}

/** Figures of one kernel that cannot all be true, or that an average would misrepresent. */
export function kernelNotices(kernel: Kernel, residency: Residency, label: string): Notice[] {
  const notices = [...occupancyNotices(kernel, residency, label), ...waveNotices(kernel, residency, label)];
  const { minNs, maxNs, metrics } = kernel;
  const percent = highest(metrics.l1HitRate, metrics.l2HitRate) ?? 0;
  if (percent > MOST_HIT_RATE) notices.push({ id: "hit-rate", kernel: label, percent });
  if (
    minNs !== null &&
    maxNs !== null &&
    maxNs > 2 * minNs &&
    maxNs - minNs > Math.max(5000, (meanNs(kernel) ?? 0) / 2)
  ) {
    notices.push({ id: "mixed-work", kernel: label, minNs, maxNs });
  }
  return notices;
}
