import type { ProfiledSeries } from "../diagnose/profile.js";
import { launchCount, shapeKey, totalNs } from "../model/kernel.js";
import { type Conditions, isTrace, type Run } from "../model/run.js";
import { agree, FACTS, statedFor } from "../profile/conditions.js";
import { isSameRun } from "../profile/read-run.js";
import { distinct, groupBy, mean, present, rankBy } from "../support/collections.js";
import type { Pair } from "./pair.js";
import { suggestsOtherInput, unequalPairs } from "./work.js";

/** Why a verdict is withheld. */
export type Blocker =
  | { id: "conditions"; fact: keyof Conditions; values: string[] }
  | { id: "uneven-runs" | "short-run" | "same-run" | "untimed"; files: string[] }
  | { id: "method"; name: string; values: string[] }
  | { id: "different-work" }
  | { id: "unequal-launches"; kernels: { label: string; baseline: number; candidate: number }[] }
  | { id: "no-runs" | "debug-build"; variant: string };

/** Counters of one binary repeat to within this fraction. */
const SAME_COUNT = 0.001;
/** Each replay pass starts from restored memory, so many more of them can shift a duration. */
const MOST_PASSES_FACTOR = 3;

/** What a blocker leaves standing: one launch is still one launch, and unprofiled figures ignore the captures' flaws. */
export function blocks(blocker: Blocker, figure: "kernel" | "step" | "endToEnd"): boolean {
  if (figure === "step") return ["conditions", "same-run", "different-work"].includes(blocker.id);
  if (figure === "kernel") return blocker.id !== "unequal-launches" && blocker.id !== "short-run";
  return blocker.id === "different-work" || blocker.id === "debug-build";
}

/** Most of its time is in kernels that run like code built with `-G`. */
export function isDebugBuild({ profile: { kernels } }: ProfiledSeries): boolean {
  const unoptimised = kernels.filter(({ causes }) => causes[0]?.id === "debug-build");
  return 2 * (totalNs(unoptimised) ?? 0) > (totalNs(kernels) ?? 0);
}

function conditionBlockers(sides: ProfiledSeries[]): Blocker[] {
  return FACTS.flatMap((fact) => {
    const stated = sides.flatMap((side) => statedFor(side, fact));
    return agree(fact, stated) ? [] : [{ id: "conditions", fact, values: distinct(stated.map(({ value }) => value)) }];
  });
}

/** Settings that a side does not state. Unknown is not a mismatch. */
export function unknownConditions(sides: ProfiledSeries[]): (keyof Conditions)[] {
  // Only ncu controls clocks and caches, and replays kernels.
  const facts = sides.some(({ runs }) => runs.some(isTrace))
    ? (["gpu"] as const)
    : (["gpu", "clockControl", "cacheControl", "replayMode"] as const);
  return facts.filter((fact) => sides.some((side) => statedFor(side, fact).length === 0));
}

/** The mean replay passes of each side, where they are far apart. */
export function unevenPasses(sides: ProfiledSeries[]): { baseline: number; candidate: number } | null {
  const [baseline = 0, candidate = 0] = sides.map(({ runs }) => mean(present(runs.map(({ passes }) => passes))));
  return Math.max(baseline / candidate, candidate / baseline) > MOST_PASSES_FACTOR ? { baseline, candidate } : null;
}

/** A run that only lacks launches was cut short. One with launches of its own is another program or input. */
function unevenRuns(runs: Run[]): Blocker[] {
  const [longest, ...others] = rankBy(runs, ({ kernels }) => launchCount(kernels));
  if (!longest) return [];
  const counts = new Map(longest.kernels.map(({ key, timed }) => [key, timed]));
  const odd = others.find(({ kernels }) => kernels.some(({ key }) => !counts.has(key)));
  const short = others.find(
    ({ kernels }) => kernels.length < counts.size || kernels.some(({ key, timed }) => counts.get(key) !== timed),
  );
  const other = odd ?? short;
  return other ? [{ id: odd ? "uneven-runs" : "short-run", files: [longest.file, other.file] }] : [];
}

export function runBlockers(sides: ProfiledSeries[]): Blocker[] {
  const runs = sides.flatMap((side) => side.runs);
  const untimed = runs.filter((run) => run.kernels.some(({ timed, launches }) => timed < launches));
  const [twins] = [...groupBy(runs, ({ fingerprint }) => fingerprint).values()].flatMap((alike) =>
    alike.flatMap((run, at) =>
      present([alike.slice(0, at).find((earlier) => isSameRun(earlier, run))]).map((twin) => [twin.file, run.file]),
    ),
  );
  return [
    ...(untimed.length > 0 ? [{ id: "untimed" as const, files: untimed.map(({ file }) => file) }] : []),
    ...sides.flatMap((side) => unevenRuns(side.runs)),
    ...(twins ? [{ id: "same-run" as const, files: twins }] : []),
  ];
}

function workBlockers(baseline: ProfiledSeries, candidate: ProfiledSeries, pairs: Pair[]): Blocker[] {
  if (suggestsOtherInput(pairs)) return [{ id: "different-work" }];
  const kernels = unequalPairs(pairs, { baseline, candidate }).map((pair) => ({
    label: pair.label,
    baseline: launchCount(pair.baseline),
    candidate: launchCount(pair.candidate),
  }));
  return kernels.length > 0 ? [{ id: "unequal-launches", kernels }] : [];
}

export function findBlockers(
  baseline: ProfiledSeries,
  candidate: ProfiledSeries,
  pairs: Pair[],
  sameWork: boolean,
): Blocker[] {
  const sides = [baseline, candidate];
  const [empty, bothEmpty] = sides.filter(({ runs }) => runs.length === 0);
  if (empty && !bothEmpty) return [...conditionBlockers(sides), { id: "no-runs", variant: empty.variant }];
  return [
    ...conditionBlockers(sides),
    ...sides.filter(isDebugBuild).map(({ variant }): Blocker => ({ id: "debug-build", variant })),
    ...runBlockers(sides),
    ...(sameWork ? [] : workBlockers(baseline, candidate, pairs)),
  ];
}

/** Nothing that the captures record of the code differs: names, shapes, registers, instructions, L1 traffic. */
export function looksLikeOneBinary(pairs: Pair[]): boolean {
  const marks = ["registers", "staticShared", "dynamicShared", "instructions", "l1Bytes"] as const;
  const isAlike = ({ baseline: [a], candidate: [b] }: Pair): boolean => {
    if (!a || !b || a.name !== b.name || shapeKey(a) !== shapeKey(b) || a.launches !== b.launches) return false;
    const known = marks.filter((mark) => a.metrics[mark] !== undefined && b.metrics[mark] !== undefined);
    return (
      known.length > 0 &&
      known.every(
        (mark) => Math.abs((a.metrics[mark] ?? 0) - (b.metrics[mark] ?? 0)) <= SAME_COUNT * (a.metrics[mark] ?? 0),
      )
    );
  };
  return pairs.length > 0 && pairs.every(isAlike);
}
