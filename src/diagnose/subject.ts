import type { Chip } from "../gpu/architectures.js";
import type { MetricId, Metrics } from "../gpu/metrics.js";
import { warpsIn } from "../gpu/occupancy.js";
import type { Language, Origin } from "../identity/identify.js";
import type { LibraryName } from "../identity/library-name.js";
import type { Kernel } from "../model/kernel.js";
import { highest } from "../support/collections.js";
import type { KernelClass } from "./classify.js";
import type { Rates } from "./rates.js";
import type { Residency } from "./residency.js";
import type { Listing } from "./source/listing.js";
import { type StallReason, stallShare } from "./stalls.js";
import type { Thresholds } from "./thresholds.js";

/** What a cause rule looks at. */
export interface Subject {
  kernel: Kernel;
  /** The kernel's metrics, with each unit's load made comparable. */
  metrics: Metrics;
  /** Null without a source page. */
  listing: Listing | null;
  residency: Residency;
  class: KernelClass;
  origin: Origin;
  language: Language;
  /** What a library's name for it says. */
  library: LibraryName | null;
  chip: Chip;
  rates: Rates;
  /** The load of the busier of the SM and the memory system. */
  peakPercent: number | undefined;
  meanNs: number | null;
  dramBytes: number | undefined;
  /** The share of the time that starting and draining take, which no change removes. */
  rampShare: number;
  thresholds: Thresholds;
}

export function memoryPercent({ memory, dram, l2 }: Metrics): number | undefined {
  return highest(memory, dram, l2);
}

/** The same kernel, as if these were its figures. */
export function asIf<Of extends Subject>(subject: Of, figures: { [Id in MetricId]?: number | undefined }): Of {
  return { ...subject, metrics: { ...subject.metrics, ...figures } };
}

/** The share of the kernel's duration that the shared memory pipe needs, at one wavefront a cycle in each SM that has a block. */
export function wavefrontShare({ metrics, residency }: Subject, wavefronts: number): number | undefined {
  const { sms, blocks } = residency;
  return sms && metrics.cycles ? Math.min(1, wavefronts / (Math.min(sms, blocks ?? sms) * metrics.cycles)) : undefined;
}

/** A count of warp instructions or requests, for one warp of the grid. */
export function perWarp({ residency: { blocks, threads } }: Subject, count: number | undefined): number | undefined {
  return count !== undefined && blocks && threads ? count / (blocks * warpsIn(threads)) : undefined;
}

/** A details page names only the stalls that are large, so its silence rules the others out. */
export function knowsStall(reason: StallReason): (subject: Subject) => boolean {
  return ({ kernel, metrics }) =>
    stallShare(metrics, reason) !== undefined || (kernel.hasRules && metrics.cyclesPerIssue !== undefined);
}

/** On a details page, the source section's rules are silent when they find nothing. */
export function hasSourceRules({ kernel, metrics }: Subject): boolean {
  return kernel.hasRules && metrics.uniformBranches !== undefined;
}

/** A busy unit points at a cause only once divergence and scattered access, which also keep units busy, can be seen. */
export function showsWaste(subject: Subject): boolean {
  const { activeThreads, globalSectors } = subject.metrics;
  return activeThreads !== undefined && (globalSectors !== undefined || hasSourceRules(subject));
}
