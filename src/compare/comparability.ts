import { dramBytes, type Kernel, meanNs, product, shapeKey } from "../profile/kernel.js";
import { type Conditions, isSameRun, type Run, totalNs } from "../profile/run.js";
import { distinct, present, sum } from "../support/collections.js";
import type { Pair } from "./pairing.js";
import type { Side } from "./side.js";

/** Why no verdict can be given. */
export type Blocker =
  | { id: "conditions"; fact: keyof Conditions; values: string[] }
  | { id: "clock-speed"; baseline: number; candidate: number }
  | { id: "uneven-runs" | "same-run"; files: string[] }
  | { id: "untimed"; files: string[] }
  | { id: "different-work" };

const FACTS = ["tool", "gpu", "cc", "sms", "clockControl", "cacheControl", "replayMode"] as const;
// Power limits move a free-running clock by up to a tenth; locking it to base moves it further.
const MOST_CLOCK_GAP = 1.15;

function valuesOf({ runs, declared }: Side, fact: keyof Conditions): string[] {
  const reported = present(runs.map((run) => run.conditions[fact]));
  return reported.length > 0 ? reported : present([declared[fact]]);
}

function conditionBlockers(sides: Side[]): Blocker[] {
  return FACTS.flatMap((fact) => {
    const values = distinct(sides.flatMap((side) => valuesOf(side, fact)));
    // People write "H200" for "NVIDIA H200".
    const plain = distinct(values.map((value) => value.toLowerCase().replace(/nvidia|geforce|\s/g, "")));
    return plain.length > 1 ? [{ id: "conditions", fact, values }] : [];
  });
}

/** Settings that a side does not state. Unknown is not a mismatch. */
export function unknownConditions(sides: Side[]): (keyof Conditions)[] {
  return (["gpu", "clockControl", "cacheControl", "replayMode"] as const).filter((fact) =>
    sides.some((side) => valuesOf(side, fact).length === 0),
  );
}

function clockBlockers(sides: Side[]): Blocker[] {
  const [baseline, candidate] = sides.map(({ profile }) => {
    const clocked = profile.kernels.filter(({ metrics }) => metrics.clock);
    return sum(clocked.map((kernel) => (kernel.metrics.clock ?? 0) * (kernel.totalNs ?? 0))) / (totalNs(clocked) ?? 0);
  });
  const stated = sides.every((side) => valuesOf(side, "clockControl").length > 0);
  if (stated || !baseline || !candidate || Math.max(baseline / candidate, candidate / baseline) < MOST_CLOCK_GAP)
    return [];
  return [{ id: "clock-speed", baseline, candidate }];
}

function runBlockers(sides: Side[]): Blocker[] {
  const launchesOf = (run: Run): string =>
    run.kernels
      .map((kernel) => `${kernel.name} ${shapeKey(kernel)} ${kernel.timed}`)
      .sort()
      .join();
  const runs = sides.flatMap((side) => side.runs);
  const untimed = runs.filter((run) => run.kernels.some(({ timed, launches }) => timed < launches));
  const blockers: Blocker[] = untimed.length > 0 ? [{ id: "untimed", files: untimed.map(({ file }) => file) }] : [];
  for (const {
    runs: [first, ...others],
  } of sides) {
    const expected = first && launchesOf(first);
    const odd = others.find((run) => launchesOf(run) !== expected);
    if (first && odd) blockers.push({ id: "uneven-runs", files: [first.file, odd.file] });
  }
  for (const [at, run] of runs.entries()) {
    const twin = runs.slice(0, at).find((earlier) => isSameRun(earlier, run));
    if (twin) return [...blockers, { id: "same-run", files: [twin.file, run.file] }];
  }
  return blockers;
}

/** How many times larger a per-launch figure's total is on one side. Undefined when either lacks it. */
function factor(pair: Pair, figure: (kernel: Kernel) => number | undefined): number | undefined {
  const [before, after] = [pair.baseline, pair.candidate].map((kernels) =>
    sum(kernels.map((kernel) => (figure(kernel) ?? Number.NaN) * kernel.launches)),
  );
  return before && after ? Math.max(after / before, before / after) : undefined;
}

function suggestsDifferentWork(pairs: Pair[]): boolean {
  const dramTime = (kernel: Kernel): number => (kernel.metrics.dram ?? Number.NaN) * (meanNs(kernel) ?? Number.NaN);
  const signs = pairs.map((pair) => {
    const threads = factor(pair, ({ grid, block }) => (product(grid) ?? 1) * (product(block) ?? 1)) ?? 1;
    const traffic = factor(pair, dramBytes) ?? factor(pair, dramTime);
    const relaunched = (factor(pair, () => 1) ?? 1) > 1;
    // Coarser threads move the same bytes, and a fixed grid that loops moves more with the same threads.
    const moreThreads = threads > 1.1 && (traffic === undefined || traffic > 1.1 || (relaunched && traffic > 1.05));
    return { moreThreads, moreTraffic: (traffic ?? 1) > 1.1 };
  });
  return (
    signs.some(({ moreThreads }) => moreThreads) &&
    signs.every(({ moreThreads, moreTraffic }) => moreThreads || moreTraffic)
  );
}

export function findBlockers(baseline: Side, candidate: Side, pairs: Pair[], sameWork: boolean): Blocker[] {
  const sides = [baseline, candidate];
  // Fusion changes launches and threads with good reason, so explicit pairs are no evidence.
  const byName = pairs.filter((pair) => !pair.explicit && pair.baseline.length > 0 && pair.candidate.length > 0);
  const work: Blocker[] = !sameWork && suggestsDifferentWork(byName) ? [{ id: "different-work" }] : [];
  return [...conditionBlockers(sides), ...clockBlockers(sides), ...runBlockers(sides), ...work];
}

/** Nothing that the captures record of the code differs: names, shapes, registers, instructions, L1 traffic. */
export function looksLikeOneBinary(pairs: Pair[]): boolean {
  const marks = ["registers", "staticShared", "dynamicShared", "instructions", "l1Bytes"] as const;
  return pairs.every(({ baseline: [a], candidate: [b] }) => {
    if (!a || !b || a.name !== b.name || shapeKey(a) !== shapeKey(b) || a.launches !== b.launches) return false;
    const known = marks.filter((mark) => a.metrics[mark] !== undefined && b.metrics[mark] !== undefined);
    return (
      known.length > 0 &&
      known.every((mark) => Math.abs((a.metrics[mark] ?? 0) - (b.metrics[mark] ?? 0)) <= 0.001 * (a.metrics[mark] ?? 0))
    );
  });
}
