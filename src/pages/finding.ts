// A digest in one line. Its page stores the facts, and a template words them wherever they are shown.
import type { DocRecord } from "../records/records.js";
import { shortOrNull, storedCause } from "../study/history-measurements.js";
import type { ComparisonView } from "./comparison-view.js";
import type { AnalysisView } from "./digest.js";
import { Templates } from "./markdown/templates.js";
import type { TuningView } from "./sweep/sweep-view.js";

/** The templates only ask whether there are several of these. */
const counted = (items: unknown[] = []): number[] => items.slice(0, 2).map(() => 1);

function verdictFacts({ baseline, headlines, regressions, all, lead, candidates }: ComparisonView): object {
  return {
    baseline,
    headlines: headlines.map(({ variant, verdict, isRange, fewRuns, singleRuns, skipped, figures }) => ({
      ...{ variant, verdict, isRange, fewRuns, singleRuns, skipped },
      figures: figures.map(({ name, workload, verdict: way, ratio }) => ({
        name,
        workload,
        verdict: way,
        ratio: shortOrNull(ratio),
      })),
    })),
    regressions: regressions.map(({ variant, workload, kernel: { label } }, at) =>
      at > 0 ? 1 : { variant, workload, kernel: { label } },
    ),
    all: counted(all),
    candidates: counted(candidates),
    lead: { kernels: counted(lead?.kernels) },
  };
}

function sweepFacts(sweep: TuningView): object {
  const { kernel, variant, workload, best, winner, per, points, tied, earlier, common } = sweep;
  return {
    ...{ kernel, variant, workload, best, per },
    winner: { timeNs: shortOrNull(winner?.timeNs ?? null) },
    points: { length: points.length },
    tied: tied.length > 0 ? { length: tied.length } : null,
    earlier: counted(earlier),
    common: Boolean(common),
  };
}

/** The part of the view that the built-in `finding` template reads. */
function findingFacts({ comparison, profile, sweeps, leadsWithSweep }: AnalysisView): Record<string, unknown> {
  if (leadsWithSweep) return { leadsWithSweep, sweeps: { rows: sweeps.rows.slice(0, 1).map(sweepFacts) } };
  if (comparison) return { comparison: verdictFacts(comparison) };
  const kernels = profile?.kernels.slice(0, 1).map(({ label, share, class: kind, causes }) => ({
    ...{ label, share: shortOrNull(share), class: kind },
    causes: causes.slice(0, 1).map(storedCause),
  }));
  return { profile: { kernels } };
}

const builtIn = new Templates();

/** A project's own wording may read any of the view. Where the facts would not give it back, only the words are kept. */
export function findingOf(view: AnalysisView, templates: Templates): Pick<DocRecord, "finding" | "facts"> {
  const [words, facts] = [templates.phrase("finding", view), findingFacts(view)];
  return { finding: words || null, ...(builtIn.phrase("finding", facts) === words && { facts }) };
}

/** A stored record with its finding in today's words. */
export function worded<T extends DocRecord>(record: T, templates: Templates): T {
  const { facts } = record;
  if (!facts) return record;
  if (facts.across) return { ...record, finding: templates.phrase("across-finding", facts.across) };
  try {
    return { ...record, finding: builtIn.phrase("finding", facts) || null };
  } catch {
    // Another release may have stored facts that this one has no words for. Building that digest mends them.
    return record;
  }
}
