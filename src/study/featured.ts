// A sweep's page discusses its best setting, and leaves the others to the grid.
import type { Experiment } from "../compare/compare.js";
import type { Point } from "../compare/sweep/points.js";
import type { Sweep } from "../compare/sweep/sweep.js";
import type { ProfiledSeries } from "../diagnose/profile.js";
import type { KernelId } from "../model/kernel.js";
import { parametersKey, type Setting, settingText } from "../model/setting.js";
import { groupBy, present } from "../support/collections.js";

/** The best setting or, where there is none, the first that has a capture of the kernel. */
function leadingPoint({ points }: Sweep): Point | undefined {
  return points.find(({ keys }) => keys.length > 0);
}

/** The series that are no setting, and then the best setting of each workload. */
export function withoutLosingVariants(
  all: ProfiledSeries[],
  sweeps: Sweep[],
  settings: Map<string, Setting>,
): ProfiledSeries[] {
  const leading = present(sweeps.filter(({ source }) => source === "variants").map(leadingPoint));
  if (leading.length === 0) return all;
  const leaders = leading.flatMap((point) =>
    all.filter(({ variant, workload }) => variant === point.variant && workload === (point.workload ?? "")),
  );
  return [...all.filter(({ variant }) => !settings.has(variant)), ...leaders];
}

/** The series to compare. A setting meets the baseline only if it is the best of those that did the baseline's work. */
export function contendersAmong(
  all: ProfiledSeries[],
  kept: ProfiledSeries[],
  sweeps: Sweep[],
  baseline: string | null,
): ProfiledSeries[] {
  const hasBaseline = sweeps.some((sweep) => sweep.baseline);
  const outside = sweeps.filter(
    (sweep) => sweep.source === "variants" && (!sweep.best || (hasBaseline && !sweep.baseline)),
  );
  const isOutside = ({ variant, workload }: ProfiledSeries): boolean =>
    outside.some(({ points }) =>
      points.some((point) => point.variant === variant && (point.workload ?? "") === workload),
    );
  return all.filter((one) => one.variant === baseline || (kept.includes(one) && !isOutside(one)));
}

/** The A/B of a sweep's baseline and best settings; null where they are one. */
export function againstBest(
  experiment: Experiment,
  contenders: ProfiledSeries[],
  settings: Map<string, Setting>,
): Experiment | null {
  if (contenders.every(({ variant }) => variant === experiment.baseline)) return null;
  // Between two settings, other threads and traffic are the change itself. Other launch counts still need a word.
  const isEven = [...groupBy(contenders, ({ workload }) => workload).values()].every((same) =>
    same.every(({ variant, profile }) => settings.has(variant) && profile.launches === same[0].profile.launches),
  );
  return { ...experiment, sameWork: experiment.sameWork || isEven };
}

/** The kernels of a series that ran in the NVTX range of some other setting than a best one. */
export function losingKernels({ variant, profile }: ProfiledSeries, sweeps: Sweep[]): Set<KernelId> {
  const own = sweeps.filter((sweep) => sweep.source === "ranges" && sweep.best && (sweep.variant ?? "") === variant);
  if (own.length === 0) return new Set();
  const settingOf = new Map(profile.kernels.map(({ key, setting }) => [key, setting]));
  const leading = present(own.map((sweep) => settingOf.get(leadingPoint(sweep)?.keys[0] ?? "")));
  const kept = groupBy(leading, parametersKey);
  const isLosing = (setting: Setting | null): boolean =>
    kept.get(parametersKey(setting))?.every((best) => settingText(best) !== settingText(setting)) ?? false;
  return new Set(profile.kernels.filter(({ setting }) => isLosing(setting)).map(({ key }) => key));
}
