// A change removes some of each unit's work. The kernel then takes as long as the unit with the most work left.
import { chipOf } from "../gpu/chips.js";
import type { Metrics } from "../gpu/metrics.js";
import { countedNs } from "../model/kernel.js";
import { highest, present, sum } from "../support/collections.js";
import { peakPercent, type Subject } from "./subject.js";

// Fitted on the measured gains of the planted, everyday and field sets.
/** Percent of peak that a well-fed unit reaches. A plain stream through DRAM does a little better. */
const ATTAINABLE = 85;
const ATTAINABLE_DRAM = 88;
/** From this percent of its peak on, the SM alone sets the time. */
const SM_LIMITS = 74;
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

/** The share of today's time that starting and draining take, which no change removes. */
export function rampShare({ kernel, residency }: Subject): number {
  const ns = countedNs(kernel);
  return ns ? Math.min(1, chipOf(residency.cc).rampNs / ns) : 0;
}

/** The time of units that work at once, each of which alone would need one of these. */
export function overlapped(times: number[]): number {
  return sum(times.map((time) => time ** OVERLAP)) ** (1 / OVERLAP);
}

/** What is left after a change. */
export interface Remainder {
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
  const { metrics, residency, kernel } = subject;
  if (peakPercent(metrics) === undefined) return null;
  const ns = countedNs(kernel);
  const times = present([
    dramTime(metrics) * dram,
    load((metrics.issue ?? metrics.compute ?? 0) * instructions),
    load(metrics.tensor ?? 0),
    ns && !regrids ? ((residency.waves ?? 0) * chipOf(residency.cc).waveNs) / ns : 0,
    ...others,
  ]);
  return Math.max(0, 1 - overlapped(times));
}

/** The gain from not executing this share of the instructions, which saves time only as far as the SM is the limit. */
export function gainWithout(subject: Subject, share: number): number | null {
  const limiting = Math.min(1, (subject.metrics.compute ?? 0) / SM_LIMITS);
  return gainLeaving(subject, { instructions: 1 - share, others: [1 - share * limiting] });
}
