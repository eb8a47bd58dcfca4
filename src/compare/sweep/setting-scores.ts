import { present, rankBy } from "../../support/collections.js";
import type { Score } from "../results.js";
import { type Correctness, checkScore } from "../scores.js";
import type { Trial } from "./trials.js";

/** With no build named as right, the setting with the middle score stands for the majority. */
function middleOf({ of }: Score, trials: Trial[]): string {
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
export function scoresOf(trials: Trial[], scores: Score[], baseline: string | null): Map<Trial, Correctness[]> {
  const sound = trials.filter(({ failure }) => !failure);
  const byScore = scores.map((score) => {
    const variant = baseline ?? middleOf(score, sound);
    const checks = trials.map(({ series }) =>
      checkScore(score, { baseline: { variant, workload: series.workload }, candidate: series }),
    );
    const scored = checks.filter(({ candidate }, at) => candidate !== null && !trials[at]?.failure);
    const failed = scored.filter(({ outcome }) => outcome === "fail");
    const isDisputed = !baseline && !score.reference && failed.length * 2 >= scored.length;
    return checks.map(
      (check): Correctness => (isDisputed && scored.includes(check) ? { ...check, outcome: "fail" } : check),
    );
  });
  return new Map(trials.map((trial, at) => [trial, present(byScore.map((checks) => checks[at]))]));
}
