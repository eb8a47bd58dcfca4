import { type CauseId, type Evidence, ruleFor } from "../diagnose/causes/rules.js";
import type { KernelClass } from "../diagnose/classify.js";
import type { DiagnosedKernel } from "../diagnose/diagnosed-kernel.js";
import type { Profile, ProfiledSeries, RangeShare } from "../diagnose/profile.js";
import { majorKernels, type Recommendation } from "../diagnose/recommendations.js";
import { ARCHITECTURES, chipOf } from "../gpu/architectures.js";
import { type Limiter, WARP } from "../gpu/occupancy.js";
import type { Language } from "../identity/identify.js";
import { functionName } from "../identity/parse-name.js";
import { launchCount, totalNs } from "../model/kernel.js";
import type { Analysis } from "../study/analysis.js";
import { distinct, distinctBy, rankBy, sum } from "../support/collections.js";
import { withoutPrivateParts } from "../support/privacy.js";
import { clip } from "../support/text.js";
import { hasCounters, type Observation, observationOf, type Speed, speedOf } from "./profile/observation.js";

/** Rows folded into one. */
export interface Tail {
  folded: number;
  launches: number;
  totalNs: number | null;
  share: number | null;
}

export interface KernelRow extends DiagnosedKernel {
  /** The capture has counters, but not for this kernel. */
  isOnlyTimed: boolean;
  /** Empty at full occupancy. */
  limitedBy: Limiter[];
}

/** The part of a profile that fits a page. */
export interface ProfileView extends Omit<Profile, "recommendations" | "ranges"> {
  variant: string;
  workload: string;
  /** The kernels that get a row, and then the folded rest, if any. */
  shown: KernelRow[];
  rows: (KernelRow | Tail)[];
  /** The kernels behind the folded row, which the reader can open. */
  rest: { count: number; rows: (KernelRow | Tail)[]; hasClasses: boolean } | null;
  hasClasses: boolean;
  /** The percentages are means of several launches. */
  isWeighted: boolean;
  /** Some label has the number of a launch shape. */
  numbered: boolean;
  /** The kernels that get a paragraph. */
  discussed: Observation[];
  /** What the summary names. */
  lead: Observation | undefined;
  /** The kernel of the first change, if that removes a cause of another kernel. */
  firstChanged: DiagnosedKernel | undefined;
  largest: DiagnosedKernel[];
  mainClasses: Profile["classes"];
  /** The class of several kernels that all have one. */
  commonClass: KernelClass | undefined;
  /** The shown kernels that have a rate, and whether any is on the tensor cores. */
  rated: (DiagnosedKernel & { speed: Speed })[];
  hasMatrix: boolean;
  /** The kernels without counters, where others have them. */
  onlyTimed: { kernels: DiagnosedKernel[]; share: number | null } | null;
  /** Library kernels with nothing to gain, which share one paragraph. */
  tuned: { kernels: DiagnosedKernel[]; share: number | null } | null;
  overridden: DiagnosedKernel[];
  /** Some occupancy comes from our model, without shared memory figures. */
  modelled: boolean;
  ranges: (RangeShare | Tail)[];
  hasLaunchesOutsideRanges: boolean;
  recommendations: (Recommendation & {
    first: DiagnosedKernel | undefined;
    evidence: Evidence | undefined;
    atMost: boolean;
    /** Its saving is worth stating apart from its gain. */
    isPartOfTotal: boolean;
    /** Its advice is worded for CUDA C++ alone, and the kernel is in another language. */
    isForeign: boolean;
  })[];
  /** What the capture leaves open for the discussed kernels, and the filter that would profile just those. */
  open: {
    causes: { id: CauseId }[];
    classes: boolean;
    device: boolean;
    filter: string | null;
    launchCount: number | null;
  } | null;
  /** The paragraphs use these terms. */
  usesSectors: boolean;
  usesWavefronts: boolean;
  /** The GPU has no DRAM counters, and that leaves some kernel's limit open. */
  hidesDram: boolean;
  /** What the kernels with a cause lack for its lines: the source page, or a line table in it. */
  linesNeed: "source-page" | "line-table" | null;
  /** The most threads that the GPU holds at once, where some kernel launches too few, or may. */
  capacity: { sms: number; threadsPerSm: number; threads: number } | null;
}

const MOST_ROWS = 12;
const MOST_FOLDED_ROWS = 100;
const LONGEST_NAME = 2000;
const MOST_RANGES = 10;
const MOST_PARAGRAPHS = 8;
const MOST_IN_SUMMARY = 3;
/** The full counters of this many launches take a quarter of an hour, so the suggested command takes only the first few. */
const MANY_LAUNCHES = { from: 1000, profiled: 200 };
const WITHOUT_MATRIX_ADVICE: Language[] = ["sycl", "numba", "warp", "julia", "cute-dsl"];

/** Folding pays only when it saves a few rows. */
function foldAfter<T extends Omit<Tail, "folded">>(items: T[], most: number): { head: T[]; tail: Tail[] } {
  if (items.length <= most + 2) return { head: items, tail: [] };
  const rest = items.slice(most);
  const ns = totalNs(rest);
  const share = ns === null ? null : sum(rest.map((item) => item.share ?? 0));
  return {
    head: items.slice(0, most),
    tail: [{ folded: rest.length, launches: launchCount(rest), totalNs: ns, share }],
  };
}

function together(kernels: DiagnosedKernel[], { totalNs: ns }: Profile): ProfileView["tuned"] {
  return kernels.length > 0 ? { kernels, share: ns && sum(kernels.map(({ share }) => share ?? 0)) } : null;
}

function openQuestions(kernels: DiagnosedKernel[], launches: number): ProfileView["open"] {
  const unsettled = kernels.filter(
    (kernel) => kernel.unchecked.length > 0 || (kernel.class === "unknown" && !kernel.whole),
  );
  if (unsettled.length === 0) return null;
  const names = distinct(unsettled.map(({ name }) => functionName(name)));
  const filter = `regex:^(${names.join("|")})$`;
  return {
    // The page has room for only a few, so the common ones come first.
    causes: rankBy(distinct(unsettled.flatMap(({ unchecked }) => unchecked)), (id) =>
      Number(ruleFor(id).notable ?? 0),
    ).map((id) => ({ id })),
    classes: unsettled.some((kernel) => kernel.class === "unknown"),
    device: unsettled.some(
      ({ residency }) => residency.blocks !== null && (residency.sms === null || residency.cc === null),
    ),
    // The command is there to be pasted into a shell, so only plain identifiers enter it.
    filter: names.every((name) => /^\w+$/.test(name)) && filter.length < 300 ? filter : null,
    launchCount: launches > MANY_LAUNCHES.from ? MANY_LAUNCHES.profiled : null,
  };
}

/** No set of ncu's counters would settle it. */
function isOpenForDram({ dramHidden, unit, residency, metrics }: DiagnosedKernel): boolean {
  const { integrated = false } = chipOf(residency.cc);
  return dramHidden && unit === null && integrated && metrics.memoryStall !== undefined;
}

function mentions(kernels: DiagnosedKernel[], ids: CauseId[]): boolean {
  return kernels.some(({ causes, setAside }) => [...causes, setAside].some((cause) => cause && ids.includes(cause.id)));
}

function linesNeed(kernels: DiagnosedKernel[]): ProfileView["linesNeed"] {
  const unplaced = kernels.filter(
    ({ origin, source, causes: [first] }) =>
      origin === "own" && source !== "lines" && first && !ruleFor(first.id).lineless,
  );
  if (unplaced.length === 0) return null;
  return unplaced.some(({ source }) => source === null) ? "source-page" : "line-table";
}

function capacityOf(kernels: DiagnosedKernel[]): ProfileView["capacity"] {
  const { sms, cc } = kernels[0]?.residency ?? {};
  const warps = ARCHITECTURES.get(cc ?? "")?.warps;
  return sms && warps ? { sms, threadsPerSm: warps * WARP, threads: sms * warps * WARP } : null;
}

export function profileView({ variant, workload, profile }: ProfiledSeries, { thresholds }: Analysis): ProfileView {
  const { head, tail } = foldAfter(profile.kernels, MOST_ROWS);
  const ranges = foldAfter(profile.ranges.slice(0, -1), MOST_RANGES);
  const recommendations = profile.recommendations.slice(0, MOST_PARAGRAPHS).map((entry) => {
    const first = profile.kernels.find(({ key }) => key === entry.keys[0]);
    const cause = first?.causes[0];
    const isPartOfTotal = Boolean(entry.saving) && (entry.share ?? 100) < 99.9;
    const isMatrixAdvice = Boolean(first?.matrix) || entry.id === "tensor-cores";
    const isForeign = isMatrixAdvice && WITHOUT_MATRIX_ADVICE.some((language) => language === first?.language);
    const atMost = cause?.id === entry.id && cause.atMost;
    return { ...entry, first, evidence: cause?.evidence, atMost, isPartOfTotal, isForeign };
  });
  // A recommendation for a cause needs its evidence on the page.
  const advised = new Set(
    recommendations.filter(({ savedLaunches }) => savedLaunches === null).map(({ first }) => first),
  );

  const major = majorKernels(profile.kernels, thresholds);
  const tuned = major
    .slice(1)
    .filter((kernel) => kernel.origin === "library" && kernel.class !== "unknown" && kernel.causes.length === 0);
  const leading = major.filter((kernel) => !tuned.includes(kernel)).slice(0, MOST_PARAGRAPHS);
  // Past the largest few, a paragraph that would only repeat the table is left out.
  const hasNews = (kernel: DiagnosedKernel, at: number): boolean =>
    kernel.causes.length > 0 || (kernel.class !== "unknown" && (at < MOST_IN_SUMMARY || kernel.unit !== null));
  const chosen = new Set([...leading.filter(hasNews), ...advised]);
  const discussed = profile.kernels.filter((kernel) => chosen.has(kernel));
  const hasClasses = profile.kernels.some((kernel) => kernel.class !== "unknown");
  const isCounted = profile.kernels.some(hasCounters);
  const isOnlyTimed = (kernel: DiagnosedKernel): boolean =>
    isCounted && !hasCounters(kernel) && kernel.failed < kernel.launches;
  const rowOf = (kernel: DiagnosedKernel): KernelRow => ({
    ...kernel,
    isOnlyTimed: isOnlyTimed(kernel),
    limitedBy: (kernel.residency.occupancy ?? 100) < 100 ? kernel.residency.limiters : [],
  });
  const shown = head.map(rowOf);
  const [[lead], [changed]] = [profile.kernels, recommendations];
  const [mainClass, otherClass] = profile.classes;
  const rest = foldAfter(profile.kernels.slice(head.length), MOST_FOLDED_ROWS);
  return {
    ...profile,
    variant,
    workload,
    shown,
    rows: [...shown, ...tail],
    rest: tail[0] ? { count: tail[0].folded, rows: [...rest.head.map(rowOf), ...rest.tail], hasClasses } : null,
    hasClasses,
    isWeighted: lead?.metrics.compute !== undefined && profile.launches > profile.kernels.length,
    numbered: head.some(({ label }) => / #\d+$/.test(label)),
    discussed: discussed.map((kernel, rank) => observationOf(kernel, rank, thresholds)),
    lead: lead && observationOf(lead, 0, thresholds),
    firstChanged: changed?.savedLaunches === null && changed.first !== lead ? changed.first : undefined,
    largest: head.slice(0, MOST_IN_SUMMARY).filter(({ share }) => share !== null),
    mainClasses: profile.classes.slice(0, MOST_IN_SUMMARY),
    commonClass:
      profile.kernels.length > 1 && mainClass?.class !== "unknown" && !otherClass ? mainClass?.class : undefined,
    rated: head
      .filter(({ rates, matrix }) => matrix?.tensorPercent || rates.operationsPerSecond || rates.bytesPerSecond)
      .map((kernel) => ({ ...kernel, speed: speedOf(kernel) })),
    hasMatrix: head.some(({ matrix }) => matrix?.tensorPercent),
    onlyTimed: together(profile.kernels.filter(isOnlyTimed), profile),
    tuned: together(tuned, profile),
    overridden: profile.kernels.filter(({ override }) => override).slice(0, MOST_FOLDED_ROWS),
    modelled: head.some(({ residency }) => residency.assumesNoSharedLimit),
    ranges: [...ranges.head, ...ranges.tail, ...profile.ranges.slice(-1).filter(({ launches }) => launches > 0)],
    hasLaunchesOutsideRanges: Boolean(profile.ranges.at(-1)?.launches),
    recommendations,
    open: openQuestions(
      leading.filter((kernel) => !isOpenForDram(kernel) && !isOnlyTimed(kernel)),
      profile.launches,
    ),
    hidesDram: leading.some(isOpenForDram),
    usesSectors: mentions(discussed, ["uncoalesced", "local-memory", "atomics"]),
    usesWavefronts: mentions(discussed, ["bank-conflicts"]),
    linesNeed: linesNeed(discussed),
    capacity: capacityOf(
      discussed.filter(
        ({ causes, residency, matrix, class: kernelClass }) =>
          !matrix && kernelClass !== "unknown" && (causes[0]?.id === "small-grid" || residency.waves === null),
      ),
    ),
  };
}

/** The full name behind each display name; null where the display name is complete. */
export function fullNames(kernels: DiagnosedKernel[]): { short: string; full: string | null }[] {
  return distinctBy(kernels, ({ name }) => name).map(({ name, shortName }) => {
    const full = withoutPrivateParts(name);
    return { short: shortName, full: full === shortName ? null : clip(full, LONGEST_NAME) };
  });
}
