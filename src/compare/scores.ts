import { mean, present, rankBy } from "../support/collections.js";
import { exactDifference, stepOf } from "../support/printed-number.js";
import type { Score, Sides } from "./results.js";

/** Whether a candidate's score stays within its tolerance of the baseline's. */
export interface Correctness {
  name: string;
  /** The build that stands in for the baseline here, if one is named. */
  reference: string | null;
  /** `unstable`: the baseline's own runs differ by more than the tolerance. */
  outcome: "pass" | "fail" | "unchecked" | "unstable";
  /** Why it is unchecked. */
  gap: "no-score" | "some-runs" | "unused-rows" | "rounded" | null;
  unusedLines: number[];
  /** The baseline's mean, and the candidate's run that is furthest from it. */
  baseline: number | null;
  candidate: number | null;
  /** The same two with all their digits, where each is a figure that was printed. */
  printed: { baseline: string | null; candidate: string | null };
  difference: number | null;
  absolute: number | null;
  relative: number | null;
}

/** Every run of the candidate must be within the tolerance. With none given, the scores must be equal as printed. */
export function checkScore({ name, absolute, relative, reference, unusedLines, of }: Score, sides: Sides): Correctness {
  const right = { ...sides.baseline, variant: reference ?? sides.baseline.variant };
  const runs = [right, sides.candidate].map(({ variant, workload }) => of(variant, workload));
  const [before = [], after = []] = runs.map(present);
  const [origin = after[0]] = before;
  // Offsets from one score are exact where the scores themselves have more digits than a double.
  const [own = [], offsets = []] = [before, after].map((scores) =>
    scores.map((score) => exactDifference(score, origin ?? score)),
  );
  const centre = mean(own);
  const distance = (at: number): number => Math.abs((offsets[at] ?? 0) - (centre || 0));
  const [furthest = 0] = rankBy([...offsets.keys()], (at) =>
    Number.isNaN(distance(at)) ? Number.MAX_VALUE : distance(at),
  );
  const [first, worst] = [before[0], after[furthest]];
  const known = {
    name,
    reference,
    gap: null,
    unusedLines,
    baseline: first ? first.value + centre : null,
    candidate: worst?.value ?? null,
    printed: {
      baseline: first && own.every((offset) => offset === 0) ? first.text : null,
      candidate: worst?.text ?? null,
    },
    absolute,
    relative,
  };
  if (!first || !worst) return { ...known, outcome: "unchecked", gap: "no-score", difference: null };
  const difference = Math.abs((offsets[furthest] ?? 0) - centre);
  // A difference of exactly the tolerance must pass, though neither is exact in binary.
  const allowed = Math.max(absolute ?? 0, (relative ?? 0) * Math.abs(first.value + centre)) * (1 + 1e-12);
  if (!(difference <= allowed)) {
    // A candidate that stays within the baseline's own range is no more wrong than the baseline.
    const [low, high] = [Math.min(...own) - allowed, Math.max(...own) + allowed];
    const isUnstable = Number.isNaN(centre) || offsets.every((offset) => offset >= low && offset <= high);
    return { ...known, outcome: isUnstable ? "unstable" : "fail", difference };
  }
  const gaps = {
    "some-runs": runs.some((scores) => scores.includes(null)),
    "unused-rows": unusedLines.length > 0,
    // A spreadsheet saves a checksum as 1.23457E+19.
    rounded: absolute === null && relative === null && stepOf(worst) > 1,
  };
  const gap = (["some-runs", "unused-rows", "rounded"] as const).find((kind) => gaps[kind]) ?? null;
  return { ...known, outcome: gap ? "unchecked" : "pass", gap, difference };
}
