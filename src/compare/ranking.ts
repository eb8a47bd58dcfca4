import { groupBy, type NonEmpty, rankBy } from "../support/collections.js";
import { FALSE_VERDICTS, judge, spreadOf } from "./judge.js";
import { totalSample } from "./samples.js";
import type { Match, WorkloadComparison } from "./workload.js";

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

type JudgedMatch = Match & { result: WorkloadComparison };

function exclusionOf({ verdict, blockers }: WorkloadComparison): Place["excluded"] {
  return verdict === "incorrect" ? "incorrect" : blockers.length > 0 ? "not-comparable" : null;
}

function rankWorkload(baseline: string, matches: NonEmpty<JudgedMatch>, margin: number): Place[] {
  const entries = [
    { variant: baseline, side: matches[0].baseline, ratio: 1, excluded: null },
    ...matches.map(({ variant, candidate, result }) => ({
      variant,
      side: candidate,
      ratio: result.total.ratio,
      excluded: exclusionOf(result),
    })),
  ].map(({ side, ...entry }) => ({ ...entry, sample: totalSample(side), tiedWith: [] as string[] }));
  const ranked = rankBy(
    entries.filter(({ excluded }) => !excluded),
    ({ ratio }) => -(ratio ?? 1),
  );
  const criterion = { margin, error: FALSE_VERDICTS / Math.max(1, (ranked.length * (ranked.length - 1)) / 2) };
  for (const [at, first] of ranked.entries()) {
    for (const second of ranked.slice(at + 1)) {
      if (judge(first.sample, second.sample, criterion).verdict === "slower") continue;
      first.tiedWith.push(second.variant);
      second.tiedWith.push(first.variant);
    }
  }
  return [...ranked, ...entries.filter(({ excluded }) => excluded)].map(({ sample, ...entry }, at) => ({
    ...entry,
    rank: entry.excluded ? null : at + 1,
    totalNs: spreadOf(sample)?.mean ?? null,
  }));
}

/** Ranks the variants of each workload that has several candidates, by total kernel time. */
export function rankVariants(matches: JudgedMatch[], baseline: string, margin: number): Ranking[] {
  const captured = matches.filter((match) => match.baseline.runs.length > 0);
  return [...groupBy(captured, ({ workload }) => workload)]
    .filter(([, same]) => same.length > 1)
    .map(([workload, same]) => ({ workload, places: rankWorkload(baseline, same, margin) }));
}
