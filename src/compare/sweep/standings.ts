import type { Setting } from "../../model/setting.js";
import { rankBy } from "../../support/collections.js";
import type { Blocker } from "../comparability.js";
import type { Change } from "../judge.js";
import type { Exclusion, Point, PointFacts } from "./points.js";

export type Judged = Change & { blockers: Blocker[] };

interface Entrant {
  facts: PointFacts;
  exclusion: Exclusion | null;
  /** Less is better. By default it is the time. */
  cost?: number;
}

const MOST_LEADERS = 10;

/**
 * The best is the fastest that can be compared with at least half of the others, so one odd capture spoils only
 * itself, and that does not owe its lead to a faster clock.
 */
function leaderOf<E>(ranked: E[], judge: (from: E, to: E) => Judged): { best?: E; changes: Map<E, Judged> } {
  const against = (leader: E): Map<E, Judged> =>
    new Map(ranked.filter((other) => other !== leader).map((other) => [other, judge(leader, other)]));
  for (const best of ranked.slice(0, MOST_LEADERS)) {
    const changes = against(best);
    const compared = [...changes.values()].filter(({ reason }) => reason !== "not-comparable");
    if (2 * compared.length >= changes.size && compared.every(({ verdict }) => verdict !== "faster"))
      return { best, changes };
  }
  return { changes: ranked[0] ? against(ranked[0]) : new Map() };
}

/**
 * The best first, then the others by their time, then those that take no part. Without `judge`, none is the best.
 * `favourite` is the best unless another is shown to be faster.
 */
export function standingsOf<E extends Entrant>(
  all: E[],
  judge: ((from: E, to: E) => Judged) | null,
  favourite?: Setting,
): Point[] {
  const ranked = rankBy(
    all.filter(({ exclusion }) => !exclusion),
    ({ facts, cost = facts.timeNs ?? 0 }) => (facts.parameters === favourite ? Number.MAX_VALUE : -cost),
  );
  const { best, changes } = judge ? leaderOf(ranked, judge) : { best: undefined, changes: new Map<E, Judged>() };
  return [...new Set([...(best ? [best] : []), ...ranked, ...all])].map((entrant): Point => {
    const { blockers = [], ...change } = changes.get(entrant) ?? {};
    const judged = "verdict" in change ? change : null;
    const isRanked = entrant === best || (best && judged && judged.reason !== "not-comparable");
    const rank = entrant === best ? "best" : judged?.verdict === "slower" ? "slower" : "tied";
    return {
      ...entrant.facts,
      standing: entrant.exclusion ?? (isRanked ? rank : "not-comparable"),
      ratio: isRanked ? (judged?.ratio ?? 1) : null,
      change: judged,
      blockers,
    };
  });
}
