import { isLoopLanguage, type Origin } from "../identity/identify.js";
import type { KernelId } from "../model/kernel.js";
import { groupBy, present, rankBy, sum } from "../support/collections.js";
import { type CauseId, ruleFor } from "./causes/rules.js";
import type { DiagnosedKernel } from "./diagnosed-kernel.js";
import type { Cause } from "./find-causes.js";
import type { Fusion } from "./fusion.js";
import type { CauseLine } from "./source/lines.js";
import type { Thresholds } from "./thresholds.js";

/** One change to make, to one kernel or to several. */
export interface Recommendation {
  /** A cause to remove, or a kind of fusion. */
  id: CauseId | Fusion["kind"];
  origin: Origin;
  keys: KernelId[];
  /** Labels of the kernels it applies to, largest first. */
  kernels: string[];
  /** Their percent of profiled time. */
  share: number | null;
  /** An estimate: the percent of their time that would go. */
  gain: number | null;
  /** An estimate: `share` times `gain`, in percent of profiled time. */
  saving: number | null;
  savedLaunches: number | null;
  /** Where to make the change. */
  lines: CauseLine[];
  /** Nobody edits the kernel, so the advice is about how it is called. */
  throughCall: boolean;
  /** The user writes a loop, and a compiler or a library spreads it over threads. */
  isLoop: boolean;
}

const WAITS_FOR_LOADS: (CauseId | undefined)[] = ["memory-latency", "narrow-access"];

/** The largest kernel, and those with a real share of the time. Without durations, every kernel that ran. */
export function majorKernels(ranked: DiagnosedKernel[], { leastShare }: Thresholds): DiagnosedKernel[] {
  const isTimed = ranked.some(({ share }) => share !== null);
  return ranked.filter(
    ({ share, failed, launches }, at) => failed < launches && (!isTimed || at === 0 || (share ?? 0) >= leastShare),
  );
}

function recommendation(
  id: Recommendation["id"],
  kernels: DiagnosedKernel[],
  gain: number | null,
  savedLaunches: number | null,
): Recommendation {
  const shares = present(kernels.map(({ share }) => share));
  const share = shares.length > 0 ? sum(shares) : null;
  const saving = share === null || gain === null ? null : (share * gain) / 100;
  return {
    id,
    origin: kernels[0]?.origin ?? "own",
    keys: kernels.map(({ key }) => key),
    kernels: kernels.map(({ label }) => label),
    share,
    gain,
    saving,
    savedLaunches,
    lines: savedLaunches === null ? (kernels[0]?.causes[0]?.lines ?? []) : [],
    throughCall: kernels[0]?.origin !== "own" && savedLaunches === null && id !== "library-call",
    isLoop: kernels[0]?.origin === "own" && isLoopLanguage(kernels[0].language),
  };
}

function forFusion({ kind, kernels: members, savedNs, savedLaunches }: Fusion): Recommendation {
  const gain = savedNs === null ? null : (100 * savedNs) / sum(members.map(({ totalNs }) => totalNs ?? 0));
  return recommendation(kind, kind === "chain" ? members : rankBy(members, ({ share }) => share), gain, savedLaunches);
}

interface Lead {
  kernel: DiagnosedKernel;
  cause: Cause;
}

/** Small kernels join where they add up, as the many shapes of a program's products do. */
function thoseThatCount(group: Lead[], major: Set<DiagnosedKernel>, { leastShare }: Thresholds): Lead[] {
  const isEstimated = group[0]?.cause.gain !== null;
  const small = new Set(
    group.filter(
      ({ kernel, cause }) => !major.has(kernel) && (isEstimated ? cause.gain : ruleFor(cause.id).showsInName),
    ),
  );
  const addsUp = sum([...small].map(({ kernel }) => kernel.share ?? 0)) >= leastShare;
  return group.filter((lead) => major.has(lead.kernel) || (addsUp && small.has(lead)));
}

function forCauses(kernels: DiagnosedKernel[], counted: (group: Lead[]) => Lead[]): Recommendation[] {
  const leads = kernels.flatMap((kernel) => kernel.causes.slice(0, 1).map((cause) => ({ kernel, cause })));
  const groups = groupBy(leads, ({ kernel, cause }) =>
    JSON.stringify([
      cause.id,
      kernel.origin,
      kernel.language,
      kernel.origin === "library" || [kernel.maker, kernel.madeWith],
      // Evidence that is not a figure chooses the words of the advice.
      Object.values(cause.evidence).filter((value) => ["string", "boolean"].includes(typeof value)),
      cause.lines.slice(0, 1).map(({ file, line }) => [file, line]),
      ruleFor(cause.id).perKernel && kernel.key,
    ]),
  );
  return [...groups.values()].map(counted).flatMap((group) => {
    if (!group[0]) return [];
    const estimable = group.every(
      ({ kernel, cause }) => cause.gain !== null && (kernel.totalNs !== null || group.length === 1),
    );
    const time = sum(group.map(({ kernel }) => kernel.totalNs ?? 1));
    const saved = sum(group.map(({ kernel, cause }) => (kernel.totalNs ?? 1) * (cause.gain ?? 0)));
    return recommendation(
      group[0].cause.id,
      group.map(({ kernel }) => kernel),
      estimable ? (100 * saved) / time : null,
      null,
    );
  });
}

/** Each kernel's first cause and each fusion, ranked by share of time times possible gain. */
export function recommend(ranked: DiagnosedKernel[], fusions: Fusion[], thresholds: Thresholds): Recommendation[] {
  const fused = fusions.map(forFusion).filter(({ share }) => (share ?? 0) >= thresholds.leastShare);
  const inFusion = new Set(fused.flatMap(({ keys }) => keys));
  // Fusion is the remedy for short passes that wait, and the only one for a framework's.
  const isCovered = ({ key, origin, causes }: DiagnosedKernel): boolean =>
    inFusion.has(key) && (origin !== "own" || WAITS_FOR_LOADS.includes(causes[0]?.id));
  const major = new Set(majorKernels(ranked, thresholds));
  const single = forCauses(
    ranked.filter((kernel) => !kernel.mayBeTrial && !isCovered(kernel)),
    (group) => thoseThatCount(group, major, thresholds),
  );
  const worthwhile = [...single, ...fused].filter(({ saving }) => !saving || saving >= thresholds.leastShare / 2);
  return rankBy(worthwhile, ({ saving, share }) => saving ?? (share && (share * thresholds.leastGain) / 100));
}
