import type { CauseId } from "../diagnose/causes/rules.js";
import type { DiagnosedKernel } from "../diagnose/diagnosed-kernel.js";
import type { Profile, ProfiledSeries, RangeShare } from "../diagnose/profile.js";
import { majorKernels, type Recommendation } from "../diagnose/recommendations.js";
import { ARCHITECTURES } from "../gpu/architectures.js";
import { WARP } from "../gpu/occupancy.js";
import { launchCount, totalNs } from "../model/kernel.js";
import { functionName } from "../profile/short-names.js";
import type { Analysis } from "../study/analysis.js";
import { distinct, distinctBy, sum } from "../support/collections.js";
import { withoutPrivateParts } from "../support/privacy.js";

/** Rows folded into one. */
export interface Tail {
  folded: number;
  launches: number;
  totalNs: number | null;
  share: number | null;
}

/** The part of a profile that fits a page. */
export interface ProfileView extends Omit<Profile, "recommendations" | "ranges"> {
  variant: string;
  workload: string;
  /** The kernels that get a row, and then the folded rest, if any. */
  shown: DiagnosedKernel[];
  rows: (DiagnosedKernel | Tail)[];
  /** The kernels that get a paragraph. */
  discussed: DiagnosedKernel[];
  /** Library kernels with nothing to gain, which share one paragraph. */
  tuned: { kernels: DiagnosedKernel[]; share: number | null } | null;
  overridden: DiagnosedKernel[];
  /** Some occupancy comes from our model, without shared memory figures. */
  modelled: boolean;
  ranges: (RangeShare | Tail)[];
  recommendations: (Recommendation & { first: DiagnosedKernel | undefined })[];
  /** What the capture leaves open for the discussed kernels, and the filter that would profile just those. */
  open: { causes: { id: CauseId }[]; classes: boolean; device: boolean; filter: string | null } | null;
  /** The most threads that the GPU holds at once. */
  capacity: { sms: number; threadsPerSm: number; threads: number } | null;
}

const MOST_ROWS = 20;
const MOST_RANGES = 10;
const MOST_PARAGRAPHS = 8;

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

function openQuestions(kernels: DiagnosedKernel[]): ProfileView["open"] {
  const unsettled = kernels.filter((kernel) => kernel.unchecked.length > 0 || kernel.class === "unknown");
  if (unsettled.length === 0) return null;
  const names = distinct(unsettled.map(({ name }) => functionName(name)));
  const filter = `regex:^(${names.join("|")})$`;
  return {
    causes: distinct(unsettled.flatMap(({ unchecked }) => unchecked)).map((id) => ({ id })),
    classes: unsettled.some((kernel) => kernel.class === "unknown"),
    device: unsettled.some(
      ({ residency }) => residency.blocks !== null && (residency.sms === null || residency.cc === null),
    ),
    // The command is there to be pasted into a shell, so only plain identifiers enter it.
    filter: names.every((name) => /^\w+$/.test(name)) && filter.length < 300 ? filter : null,
  };
}

function capacityOf(kernels: DiagnosedKernel[]): ProfileView["capacity"] {
  const { sms, cc } = kernels[0]?.residency ?? {};
  const warps = ARCHITECTURES.get(cc ?? "")?.warps;
  return sms && warps ? { sms, threadsPerSm: warps * WARP, threads: sms * warps * WARP } : null;
}

export function profileView({ variant, workload, profile }: ProfiledSeries, { thresholds }: Analysis): ProfileView {
  const { head, tail } = foldAfter(profile.kernels, MOST_ROWS);
  const ranges = foldAfter(profile.ranges.slice(0, -1), MOST_RANGES);
  const recommendations = profile.recommendations
    .slice(0, MOST_PARAGRAPHS)
    .map((entry) => ({ ...entry, first: profile.kernels.find(({ key }) => key === entry.keys[0]) }));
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
    kernel.causes.length > 0 || (kernel.class !== "unknown" && (at < 3 || kernel.unit !== null));
  const chosen = new Set([...leading.filter(hasNews), ...advised]);
  return {
    ...profile,
    variant,
    workload,
    shown: head,
    rows: [...head, ...tail],
    discussed: major.filter((kernel) => chosen.has(kernel)),
    tuned:
      tuned.length > 0 ? { kernels: tuned, share: profile.totalNs && sum(tuned.map(({ share }) => share ?? 0)) } : null,
    overridden: profile.kernels.filter(({ override }) => override),
    modelled: head.some(({ residency }) => residency.assumesNoSharedLimit),
    ranges: [...ranges.head, ...ranges.tail, ...profile.ranges.slice(-1)],
    recommendations,
    open: openQuestions(leading),
    capacity: capacityOf(profile.kernels),
  };
}

/** The full names behind those display names that say less than they do. */
export function fullNames(kernels: DiagnosedKernel[]): { short: string; full: string }[] {
  return distinctBy(kernels, ({ name }) => name)
    .map(({ name, shortName }) => ({ short: shortName, full: withoutPrivateParts(name) }))
    .filter(({ short, full }) => short !== full);
}
