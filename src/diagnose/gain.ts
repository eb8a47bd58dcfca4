import type { Metrics } from "../gpu/metrics.js";
import { countedNs } from "../model/kernel.js";
import { highest, present, sum } from "../support/collections.js";
import type { Subject } from "./subject.js";

// Fitted on the measured gains of the planted, everyday and field sets.
/** Percent of peak that a well-fed unit reaches. A plain stream through DRAM does a little better. */
const ATTAINABLE = 85;
const ATTAINABLE_DRAM = 88;
/** A unit with this part of the busiest one's load shares the limit with it. */
export const NEAR_BUSIEST = 0.8;
/** Units that are about equally busy get in each other's way, so their times add under this power. */
const OVERLAP = 5;

/** The share of today's time that a unit at this load would need if it ran flat out. */
export function load(percent: number): number {
  return Math.min(1, percent / ATTAINABLE);
}

/** The share of time that can go before one of these units reaches its roof; 1 when none is known. */
export function headroom(...percents: (number | undefined)[]): number {
  return 1 - load(highest(...percents) ?? 0);
}

/** The share of today's time that DRAM would need for the same traffic. */
export function dramTime({ dram = 0 }: Metrics): number {
  return dram / ATTAINABLE_DRAM;
}

/** The time of units that work at once, each of which alone would need one of these. */
export function overlapped(times: number[]): number {
  return sum(times.map((time) => time ** OVERLAP)) ** (1 / OVERLAP);
}

/** What is left after a change. */
interface Remainder {
  /** The share of the instructions, and of the DRAM traffic, that stays. */
  instructions?: number;
  dram?: number;
  /** Further shares of today's time that some unit still needs. */
  others?: (number | undefined)[];
  /** Each thread does more, so there are fewer waves. */
  regrids?: boolean;
}

/** The share of the time that the change saves; null if the capture gives no unit's load. */
export function gainLeaving(
  subject: Subject,
  { instructions = 1, dram = 1, others = [], regrids = false }: Remainder,
): number | null {
  const { metrics, residency, kernel, chip } = subject;
  if (subject.peakPercent === undefined) return null;
  const ns = countedNs(kernel);
  const times = present([
    dramTime(metrics) * dram,
    load((metrics.issue ?? metrics.compute ?? 0) * instructions),
    load(metrics.tensor ?? 0),
    ns && !regrids ? ((residency.waves ?? 0) * chip.waveNs) / ns : 0,
    ...others,
  ]);
  return Math.max(0, 1 - overlapped(times));
}
