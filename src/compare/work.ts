// Whether two sides did the same work. Summed times say nothing unless they did.
import { launchCount, meanNs, product, totalNs } from "../model/kernel.js";
import { highest, sum } from "../support/collections.js";
import { type BySide, isGroup, isPaired, type Pair, SIDES, type Side } from "./pair.js";
import { timedLaunches } from "./samples.js";
import type { KernelTime, LaunchedKernel, TimedRuns } from "./timed-kernel.js";

/** A smaller difference in threads or traffic is padding or noise. */
const LEAST_FACTOR = 1.1;
/** Some forms print sizes to three digits. */
const ROUNDING = 0.01;
/** The share of the time that kernels must hold to show another input: by traffic or time too, and by threads alone. */
const SHARE_WITH_PROOF = 0.1;
const SHARE_WITHOUT_PROOF = 2 / 3;
/** On logarithms, how closely time or traffic must follow the threads to be in proportion. */
const IN_PROPORTION = 0.75;

/** A fused group counts once for each pass through its members. */
export function passesOf(kernels: KernelTime[], grouped: boolean): number {
  return grouped ? (highest(...kernels.map(({ timed }) => timed)) ?? 0) : timedLaunches(kernels);
}

export function launchesDiffer(pair: Pair): boolean {
  return passesOf(pair.baseline, isGroup(pair)) !== passesOf(pair.candidate, isGroup(pair));
}

/** The logarithm of candidate over baseline, for one launch. NaN when either lacks the figure. */
function growth(pair: BySide<LaunchedKernel[]>, figure: (kernel: LaunchedKernel) => number | null | undefined): number {
  const meanOf = (kernels: LaunchedKernel[]): number =>
    kernels.reduce((total, kernel) => total + (figure(kernel) || Number.NaN) * kernel.launches, 0) /
    launchCount(kernels);
  return Math.log(meanOf(pair.candidate) / meanOf(pair.baseline));
}

const isLarge = (logarithm: number): boolean => Math.abs(logarithm) > Math.log(LEAST_FACTOR);
const threadsOf = ({ grid, block }: LaunchedKernel): number => (product(grid) ?? 1) * (product(block) ?? 1);

/** Fewer and larger launches, or the reverse: one launch is then another amount of work. */
export function isRebatched(pair: BySide<LaunchedKernel[]>): boolean {
  const launches = Math.log(timedLaunches(pair.candidate) / timedLaunches(pair.baseline));
  return Math.abs(launches + growth(pair, threadsOf)) < Math.abs(launches) / 2;
}

/** Unpaired kernels on both sides may replace one another, unless one side only starts earlier and the other ends later. */
export function mayReplace(pairs: Pair[], sides: BySide<TimedRuns>): boolean {
  const lone = pairs.filter((pair) => !isPaired(pair));
  if (lone.length === 0) return false;
  const placesIn = (side: Side): string => {
    const own = new Set(lone.flatMap((pair) => pair[side].map(({ key }) => key)));
    return (sides[side].runs[0]?.kernels ?? []).map(({ key }) => (own.has(key) ? "x" : "-")).join("");
  };
  const places = SIDES.map(placesIn).sort();
  return places.every((side) => side.includes("x")) && !/^-+x+ x+-+$/.test(places.join(" "));
}

/** The pairs whose launch counts differ, and the kernels that a shorter or shifted capture may have missed. */
export function unequalPairs(pairs: Pair[], sides: BySide<TimedRuns>): Pair[] {
  const areReplaced = mayReplace(pairs, sides);
  return pairs.filter((pair) => (isPaired(pair) ? launchesDiffer(pair) : !areReplaced));
}

function hasOtherCode({ baseline: [a], candidate: [b], renamed }: Pair): boolean {
  const differs = (before: number | undefined, after: number | undefined): boolean =>
    before !== undefined && after !== undefined && Math.abs(before - after) > ROUNDING * before;
  return (
    (renamed !== "renumbered" && a?.name !== b?.name) ||
    differs(a?.metrics.registers, b?.metrics.registers) ||
    differs(a?.metrics.staticShared, b?.metrics.staticShared)
  );
}

/** `proof`: traffic or time follows the threads. `sign`: only threads, or only traffic, differ. */
function otherInputIn(pair: Pair): "proof" | "sign" | "traffic" | null {
  const threads = growth(pair, threadsOf);
  const bytes = growth(pair, ({ metrics }) => metrics.dramBytes);
  const traffic = Number.isNaN(bytes)
    ? growth(pair, (kernel) => (kernel.metrics.dram ?? 0) * (meanNs(kernel) ?? 0))
    : bytes;
  if (!isLarge(threads)) return isLarge(traffic) ? "traffic" : null;
  const follows = (logarithm: number): number => logarithm / threads;
  // In changed code, fewer threads or bytes are often the change itself; only an exact proportion suggests the input.
  if (hasOtherCode(pair)) return Math.abs(follows(traffic) - 1) < 1 - IN_PROPORTION ? "sign" : null;
  // Coarser threads move the same bytes.
  if (!Number.isNaN(traffic)) return isLarge(traffic) && follows(traffic) > 0 ? "proof" : null;
  return follows(growth(pair, meanNs)) > IN_PROPORTION ? "proof" : "sign";
}

/** Weighted by time, so that a kernel whose size never changes cannot vouch for the others. */
function showsOtherInput(pairs: Pair[]): boolean {
  // Fusion and batching change launches and threads with good reason.
  const found = pairs
    .filter((pair) => isPaired(pair) && !isGroup(pair) && !isRebatched(pair))
    .map((pair) => ({
      evidence: otherInputIn(pair),
      ns: highest(totalNs(pair.baseline), totalNs(pair.candidate)) ?? 1,
    }));
  const share = (...kinds: string[]): number =>
    sum(found.map(({ evidence, ns }) => (kinds.includes(evidence ?? "") ? ns : 0))) / sum(found.map(({ ns }) => ns));
  return (
    share("proof") >= SHARE_WITH_PROOF ||
    (share("proof", "sign") > 0 && share("proof", "sign", "traffic") > SHARE_WITHOUT_PROOF)
  );
}

/** A renamed kernel can show another input, but cannot vouch for the others. */
export function suggestsOtherInput(pairs: Pair[]): boolean {
  // Traffic alone shows nothing, and in most comparisons no kernel's threads moved.
  if (!pairs.some((pair) => isLarge(growth(pair, threadsOf)))) return false;
  const kept = pairs.filter(({ renamed }) => !renamed);
  return showsOtherInput(kept) || (kept.length < pairs.length && showsOtherInput(pairs));
}
