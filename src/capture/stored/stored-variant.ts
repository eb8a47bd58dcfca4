import type { Study } from "../../study/from-folder.js";
import { whyNotAdopted } from "../../study/standing.js";
import { InputError } from "../../support/errors.js";
import { suggest } from "../../support/suggest.js";
import type { TypedOrder } from "../plan/order.js";

/** The build that the digest left as the project's code. Each workload of a sweep has its own, and the last typed decides. */
function adoptedVariant({ analysis, spec }: Study, { workloads }: TypedOrder): string | undefined {
  const { featured, comparison } = analysis;
  const captured = featured.filter(({ runs }) => runs.length > 0);
  const onWorkload = captured.filter(({ workload }) => workload === workloads.at(-1)?.name);
  const builds = onWorkload.length > 0 ? onWorkload : captured;
  const adopted = builds.findLast(
    (series) => series.variant !== comparison?.baseline && whyNotAdopted(series, analysis, spec.data) === null,
  );
  return adopted?.variant ?? comparison?.baseline ?? builds.at(-1)?.variant;
}

/** The variant whose runs a new build is set beside. */
export function storedVariant(study: Study, typed: TypedOrder, named: string | undefined): string {
  const captured = study.analysis.series.filter(({ runs }) => runs.length > 0).map(({ variant }) => variant);
  const variant = named ?? adoptedVariant(study, typed) ?? captured[0] ?? "";
  if (captured.includes(variant)) return variant;
  throw new InputError(`it has no runs of a variant "${variant}".${suggest(variant, captured)}`, study.folder.path);
}
