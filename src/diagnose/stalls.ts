import type { MetricId, Metrics } from "../gpu/metrics.js";
import { present, rankBy, sum } from "../support/collections.js";

/** Why a warp cannot issue. Each is a metric of that name with `Stall` after it. */
const REASONS = [
  "memory",
  "short",
  "queue",
  "mio",
  "texture",
  "barrier",
  "math",
  "latency",
  "drain",
  "fence",
  "fetch",
  "branch",
  "constant",
  "dispatch",
  "tensor",
  "sleep",
  "other",
  "turn",
] as const;
export type StallReason = (typeof REASONS)[number];

export interface Wait {
  reason: StallReason;
  /** Of the warps' time. */
  percent: number;
}

// Limits for the reader, which decide no cause.
const MOST_WAITS = 3;
const LEAST_PERCENT = 10;

/** Each reason's two metrics: cycles for each instruction, and percent of the time. */
const IDS = Object.fromEntries(
  REASONS.map((reason) => [reason, { cycles: `${reason}Stall`, percent: `${reason}StallShare` }]),
) as Record<StallReason, { cycles: MetricId; percent: MetricId }>;

function cyclesPerInstruction(metrics: Metrics): number | undefined {
  if (metrics.cyclesPerIssue) return metrics.cyclesPerIssue;
  const known = present(REASONS.map((reason) => metrics[IDS[reason].cycles]));
  // One cycle is the issue itself. Assumed: two thirds of the reasons add up to the whole.
  return known.length >= (2 / 3) * REASONS.length ? sum(known) + 1 : undefined;
}

/** The share of their time that warps wait for any of these reasons; undefined if none was measured. */
export function stallShare(metrics: Metrics, ...reasons: StallReason[]): number | undefined {
  const shares = present(
    reasons.map((reason) => {
      const [cycles, percent] = [metrics[IDS[reason].cycles], metrics[IDS[reason].percent]];
      const all = cycles === undefined ? undefined : cyclesPerInstruction(metrics);
      return cycles !== undefined && all ? cycles / all : percent && percent / 100;
    }),
  );
  return shares.length > 0 ? Math.min(1, sum(shares)) : undefined;
}

/** Where the warps spend most of their time. */
export function largestWaits(metrics: Metrics): Wait[] {
  if (metrics.cyclesPerIssue === undefined && stallShare(metrics, "memory", "barrier") === undefined) return [];
  const waits = REASONS.map((reason) => ({ reason, percent: 100 * (stallShare(metrics, reason) ?? 0) }));
  return rankBy(
    waits.filter(({ percent }) => percent >= LEAST_PERCENT),
    ({ percent }) => percent,
  ).slice(0, MOST_WAITS);
}
