import { present, rankBy } from "../../support/collections.js";
import type { Score } from "../results.js";
import { type Correctness, checkScore } from "../scores.js";
import type { Scope } from "../timed-series.js";

type Tried = { series: Scope; failure: string | null };

/** `majority`: the score that most settings have is taken as right. `disputed`: none is. */
export type Vote = "majority" | "disputed" | null;

/** Scores for which zero is right, so that no majority outvotes a smaller one. Any other zero may be an output that was never written. */
const COUNTS_FAULTS = /err|diff|delta|mismatch|wrong|fail|residual|mse|mae|ulp|nan/i;

/** With no build named as right, the setting with the middle score stands for the majority. */
function middleOf({ of }: Score, trials: Tried[]): string {
  const scored = trials.flatMap(({ series: { variant, workload } }) =>
    present(of(variant, workload))
      .slice(0, 1)
      .map(({ value }) => ({ variant, value })),
  );
  const ranked = rankBy(
    scored.filter(({ value }) => Number.isFinite(value)),
    ({ value }) => value,
  );
  return ranked[Math.floor(ranked.length / 2)]?.variant ?? "";
}

/** Each trial's scores. Where no majority agrees, nothing says which setting is right, so all of them fail. */
export function scoresOf<Trial extends Tried>(
  trials: Trial[],
  scores: Score[],
  baseline: string | null,
): { scores: Map<Trial, Correctness[]>; vote: Vote } {
  const sound = trials.filter(({ failure }) => !failure);
  const byScore = scores.map((score) => {
    const variant = baseline ?? middleOf(score, sound);
    const checks = trials.map(({ series }) =>
      checkScore(score, { baseline: { variant, workload: series.workload }, candidate: series }),
    );
    const scored = checks.filter(({ candidate }, at) => candidate !== null && !trials[at]?.failure);
    const failed = scored.filter(({ outcome }) => outcome === "fail");
    // NaN is wrong whatever the others say.
    const dissent =
      baseline || score.reference ? undefined : failed.find(({ candidate }) => Number.isFinite(candidate));
    const isUnwritten = dissent?.baseline === 0 && !COUNTS_FAULTS.test(score.name);
    const isOutdone =
      COUNTS_FAULTS.test(score.name) &&
      failed.some(({ baseline: usual, candidate }) => Math.abs(candidate ?? Number.NaN) < Math.abs(usual ?? 0));
    const agreeing = scored.length - failed.length;
    const dissenting = failed.filter(({ candidate }) => Number.isFinite(candidate)).length;
    const vote: Vote = !dissent ? null : isUnwritten || isOutdone || dissenting >= agreeing ? "disputed" : "majority";
    const judged = (check: Correctness): Correctness =>
      vote === "disputed" && scored.includes(check) ? { ...check, outcome: "fail" } : check;
    return { vote, checks: checks.map(judged) };
  });
  return {
    scores: new Map(trials.map((trial, at) => [trial, present(byScore.map(({ checks }) => checks[at]))])),
    vote: (["disputed", "majority"] as const).find((kind) => byScore.some(({ vote }) => vote === kind)) ?? null,
  };
}
