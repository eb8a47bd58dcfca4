// A sweep's page discusses its best setting, and leaves the others to the grid.
import type { Point } from "../compare/sweep/points.js";
import type { Sweep } from "../compare/sweep/sweep.js";
import type { ProfiledSeries } from "../diagnose/profile.js";
import type { KernelId } from "../model/kernel.js";
import { parametersKey, type Setting, settingText } from "../model/setting.js";
import { groupBy, present } from "../support/collections.js";

/** The best setting or, where there is none, the first that has a capture of the kernel. */
export function leadingPoint({ points }: Sweep): Point | undefined {
  return points.find(({ keys }) => keys.length > 0);
}

/** Of the variants that are settings, only the baseline and the best on the last workload. */
export function withoutLosingVariants(
  all: ProfiledSeries[],
  sweeps: Sweep[],
  settings: Map<string, Setting>,
  baseline: string | null,
): ProfiledSeries[] {
  const last = sweeps.findLast(({ source }) => source === "variants");
  const kept = [baseline, last && leadingPoint(last)?.variant];
  return last ? all.filter(({ variant }) => !settings.has(variant) || kept.includes(variant)) : all;
}

/** The kernels of a series that ran in the NVTX range of some other setting than a best one. */
export function losingKernels({ variant, profile }: ProfiledSeries, sweeps: Sweep[]): Set<KernelId> {
  const own = sweeps.filter((sweep) => sweep.source === "ranges" && (sweep.variant ?? "") === variant);
  if (own.length === 0) return new Set();
  const settingOf = new Map(profile.kernels.map(({ key, setting }) => [key, setting]));
  const leading = present(own.map((sweep) => settingOf.get(leadingPoint(sweep)?.keys[0] ?? "")));
  const kept = groupBy(leading, parametersKey);
  const isLosing = (setting: Setting | null): boolean =>
    kept.get(parametersKey(setting))?.every((best) => settingText(best) !== settingText(setting)) ?? false;
  return new Set(profile.kernels.filter(({ setting }) => isLosing(setting)).map(({ key }) => key));
}
