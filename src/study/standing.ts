// Which builds of a digest count as the project's code, and so stand on their kernels' lines.
import { isDebugBuild } from "../compare/comparability.js";
import type { Scope } from "../compare/timed-series.js";
import type { StoredSeries } from "../history/measurements.js";
import type { RunSpec } from "../project/run-schema.js";
import { isAdopted, isRejected, isWithdrawn } from "../records/status.js";
import type { Analysis } from "./analysis.js";

/** Why a build was not adopted; null if it was. */
export function whyNotAdopted(
  { variant, workload }: Scope,
  { comparison, sweeps, featured }: Analysis,
  { status }: RunSpec,
): StoredSeries["apart"] {
  if (isWithdrawn(status)) return "rejected";
  if (featured.some((one) => one.variant === variant && one.workload === workload && isDebugBuild(one)))
    return "debug-build";
  if (variant === comparison?.baseline) return null;
  const own = comparison?.candidates.find((candidate) => candidate.variant === variant);
  if (own?.verdict === "incorrect") return "incorrect";
  if (isRejected(status)) return "rejected";
  if (!comparison) return null;
  // Each workload may have its own best setting, and only those are featured.
  const isSetting = sweeps.some(
    ({ source, points }) => source === "variants" && points.some((point) => point.variant === variant),
  );
  if (isSetting) return own?.verdict === "slower" ? "no-gain" : null;
  if (own !== comparison.candidates[0]) return own?.verdict === "faster" ? "outranked" : "no-gain";
  return own?.verdict === "faster" || isAdopted(status) ? null : "no-gain";
}
