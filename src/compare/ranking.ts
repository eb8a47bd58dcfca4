import { groupBy, rankBy } from "../support/collections.js";
import type { Outcome } from "./compare.js";
import { judge, type Sample, type Standard, spreadOf } from "./judge.js";
import { type Side, timeSample } from "./side.js";

export interface Place {
  variant: string;
  /** Null for a variant that is incorrect or cannot be compared. */
  rank: number | null;
  excluded: "incorrect" | "not-comparable" | null;
  totalNs: number | null;
  ratio: number | null;
  /** Variants that are neither faster nor slower than this one, on this evidence. */
  tiedWith: string[];
}

export interface Ranking {
  workload: string;
  places: Place[];
}

const totalSample = (side: Side): Sample => timeSample(side, side.profile.kernels);

function rankWorkload(baseline: Side, outcomes: Outcome[], { margin }: Standard): Place[] {
  const entries = [
    { side: baseline, ratio: 1, excluded: null },
    ...outcomes.map(({ candidate, total, verdict, blockers }) => ({
      side: candidate,
      ratio: total.ratio,
      excluded:
        verdict === "incorrect" ? ("incorrect" as const) : blockers.length > 0 ? ("not-comparable" as const) : null,
    })),
  ].map((entry) => ({ ...entry, sample: totalSample(entry.side) }));
  const ranked = rankBy(
    entries.filter(({ excluded }) => !excluded),
    ({ ratio }) => -(ratio ?? 1),
  );
  const standard = { margin, tests: Math.max(1, (ranked.length * (ranked.length - 1)) / 2) };
  const isTie = (a: number, b: number): boolean => {
    const [first, second] = [ranked[Math.min(a, b)], ranked[Math.max(a, b)]];
    return (
      a !== b &&
      first !== undefined &&
      second !== undefined &&
      judge(first.sample, second.sample, standard).verdict !== "slower"
    );
  };
  return [...ranked, ...entries.filter(({ excluded }) => excluded)].map(({ side, ratio, excluded, sample }, at) => ({
    variant: side.variant,
    rank: excluded ? null : at + 1,
    excluded,
    totalNs: spreadOf(sample)?.mean ?? null,
    ratio,
    tiedWith: ranked.filter((_, other) => isTie(at, other)).map((other) => other.side.variant),
  }));
}

/** Ranks the variants of each workload that has several candidates, by total kernel time. */
export function rankVariants(outcomes: Outcome[], standard: Standard): Ranking[] {
  return [...groupBy(outcomes, ({ baseline }) => baseline)]
    .filter(([, same]) => same.length > 1)
    .map(([baseline, same]) => ({ workload: baseline.workload, places: rankWorkload(baseline, same, standard) }));
}
