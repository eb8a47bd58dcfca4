import type { Kind } from "../gpu/metrics.js";
import { dramBytes, type Kernel, type Measure, meanNs } from "../model/kernel.js";
import { goesBy, type Labelled } from "../profile/labels.js";
import { compact } from "../support/collections.js";
import { fold } from "../support/text.js";
import type { KernelClass } from "./classify.js";
import { type Diagnosis, type DiagnosisContext, diagnose } from "./diagnose.js";

/** A value and how to print it. `unit` is for metrics whose unit we do not know. */
export interface Quantity {
  value: number | null;
  kind: Kind;
  unit: string;
}

export interface ExtraColumn extends Quantity {
  name: string;
}

/** A class that run.yaml sets by hand. */
interface ClassOverride {
  kernel: string;
  class: KernelClass;
  reason: string;
}

/** A kernel with all that is known of it. Comparisons, pages, citations and the JSON all read this one shape. */
export interface DiagnosedKernel extends Kernel, Diagnosis, Labelled {
  meanNs: number | null;
  /** Percent of profiled time. */
  share: number | null;
  /** Set when run.yaml gives the class. */
  override: { computed: KernelClass; reason: string } | null;
  columns: ExtraColumn[];
}

export interface DiagnosisOptions extends DiagnosisContext {
  columns: string[];
  overrides: ClassOverride[];
}

export function findMeasure({ measures }: Kernel, name: string): Measure | undefined {
  const spelling = fold(name);
  return (
    measures.find((measure) => fold(measure.name) === spelling) ??
    measures.find(({ spellings }) => spellings.has(spelling))
  );
}

let blank: Diagnosis | undefined;

/** Minor kernels are very many, so they share one diagnosis that knows nothing. */
function undiagnosed(kernel: Kernel, context: DiagnosisContext): Diagnosis {
  const unknown = { metrics: {}, grid: null, block: null, cc: null, gpu: null, name: "" };
  blank ??= {
    ...diagnose(
      { ...kernel, ...unknown },
      { ...context, device: { cc: undefined, sms: undefined }, codeOf: () => null },
    ),
    unchecked: [],
    maker: "unknown",
  };
  return blank;
}

export function diagnosedKernel(
  kernel: Kernel & Labelled,
  profiledNs: number | null,
  options: DiagnosisOptions,
): DiagnosedKernel {
  const { columns, overrides } = options;
  const diagnosis = kernel.isMinor ? undiagnosed(kernel, options) : diagnose(kernel, options);
  const override = overrides.find((candidate) => goesBy(kernel, candidate.kernel));
  const bytes = dramBytes(kernel);
  return {
    ...kernel,
    meanNs: meanNs(kernel),
    share: kernel.totalNs !== null && profiledNs ? (100 * kernel.totalNs) / profiledNs : null,
    ...diagnosis,
    class: override?.class ?? diagnosis.class,
    override: override ? { computed: diagnosis.class, reason: override.reason } : null,
    metrics: bytes === undefined ? kernel.metrics : { ...kernel.metrics, dramBytes: bytes },
    columns: compact(
      columns.map((column) => {
        const { value = null, kind = "ratio", unit = "" } = findMeasure(kernel, column) ?? {};
        return { name: column, value, kind, unit };
      }),
    ),
  };
}
