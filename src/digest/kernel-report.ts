import type { KernelClass } from "../diagnose/classify.js";
import type { Diagnosis } from "../diagnose/diagnose.js";
import type { Kind, Metrics } from "../metrics/table.js";
import { dramBytes, type Kernel, type Measure, meanNs } from "../profile/kernel.js";
import type { Named } from "../profile/labels.js";
import type { Advice } from "../read/launch.js";
import { fold } from "../support/text.js";

/** A value and how to print it. `unit` is for metrics whose unit we do not know. */
export interface Quantity {
  value: number | null;
  kind: Kind;
  unit: string;
}

export interface ExtraColumn extends Quantity {
  name: string;
}

/** One kernel name and launch shape, per run. */
export interface KernelReport extends Diagnosis, Named {
  /** As in the capture. */
  name: string;
  grid: number[] | null;
  block: number[] | null;
  /** Failed launches included. */
  launches: number;
  failed: number;
  totalNs: number | null;
  meanNs: number | null;
  minNs: number | null;
  maxNs: number | null;
  /** Percent of profiled time. */
  share: number | null;
  /** Set when run.yaml gives the class. */
  override: { computed: KernelClass; reason: string } | null;
  /** The metrics that the capture has, per launch, in ns, percent, Hz and bytes. */
  metrics: Metrics;
  columns: ExtraColumn[];
  /** ncu's own advice with the highest estimate. */
  ncuAdvice: Advice | null;
}

export function findMeasure({ measures }: Kernel, name: string): Measure | undefined {
  const spelling = fold(name);
  return (
    measures.find((measure) => fold(measure.name) === spelling) ??
    measures.find(({ spellings }) => spellings.has(spelling))
  );
}

export function kernelReport(
  kernel: Kernel,
  diagnosis: Diagnosis,
  named: Named,
  profiledNs: number | null,
  columns: string[],
): KernelReport {
  const { name, grid, block, launches, failed, totalNs, minNs, maxNs } = kernel;
  const bytes = dramBytes(kernel);
  return {
    name,
    ...named,
    grid,
    block,
    launches,
    failed,
    totalNs,
    meanNs: meanNs(kernel),
    minNs,
    maxNs,
    share: totalNs !== null && profiledNs ? (100 * totalNs) / profiledNs : null,
    ...diagnosis,
    override: null,
    metrics: { ...kernel.metrics, ...(bytes !== undefined && { dramBytes: bytes }) },
    columns: columns.map((column) => {
      const { value = null, kind = "ratio", unit = "" } = findMeasure(kernel, column) ?? {};
      return { name: column, value, kind, unit };
    }),
    ncuAdvice: kernel.advice,
  };
}
