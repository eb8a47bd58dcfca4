import type { DiagnosedKernel } from "../../diagnose/diagnosed-kernel.js";
import type { ProfiledSeries } from "../../diagnose/profile.js";
import { parametersKey, restricted, type Setting, settingText, valuesOf, varyingIn } from "../../model/setting.js";
import { groupBy, type NonEmpty } from "../../support/collections.js";
import { fold } from "../../support/text.js";

/** What ran under one setting. */
export interface Trial {
  setting: Setting;
  series: ProfiledSeries;
  kernels: DiagnosedKernel[];
}

/** The trials that did the same work, so that their times can be ranked. */
export interface Contest {
  source: "variants" | "ranges";
  /** The variant whose ranges these are; empty where the variants are the settings. */
  variant: string;
  /** The workload's name, and the values of the parameters that size the problem. */
  workload: string;
  trials: Trial[];
}

const ALWAYS_SIZE =
  /^(?:batch(?:size)?|bs|seq(?:uence)?len(?:gth)?|(?:num)?(?:elements|elems|tokens)|numel|(?:problem|input|image)(?:size)?|resolution|workload|dataset)$/;
/** These also name the sides of a tile, which are never larger than `LARGEST_TILE`. */
const SIZE_IF_LARGE = /^(?:[mnkwh]|n[xyz]|size|shape|len|length|count|width|height|rows|cols|columns|dim|bytes)$/;
const LARGEST_TILE = 256;

/** The parameters that change the amount of work. Ranked as settings, the smallest problem would always win. */
export function sizesAmong(settings: Setting[], declared: string[] | undefined): string[] {
  const isLarge = (value: string): boolean => !(Number.parseFloat(value) <= LARGEST_TILE) || /\d[kmg]/i.test(value);
  return varyingIn(settings).filter((name) =>
    declared
      ? declared.some((size) => fold(size) === fold(name))
      : ALWAYS_SIZE.test(fold(name)) || (SIZE_IF_LARGE.test(fold(name)) && valuesOf(settings, name).some(isLarge)),
  );
}

function contestsOf(trials: Trial[], source: Contest["source"], declaredSizes: string[] | undefined): Contest[] {
  const settings = trials.map(({ setting }) => setting);
  const sizes = sizesAmong(settings, declaredSizes);
  const axes = varyingIn(settings).filter((name) => !sizes.includes(name));
  const workloadOf = ({ series, setting }: Trial): string =>
    `${series.workload} ${settingText(restricted(setting, sizes))}`.trim();
  return [...groupBy(trials, workloadOf)]
    .filter(([, same]) => same.length > 1)
    .map(([workload, same]) => ({
      source,
      variant: source === "ranges" ? same[0].series.variant : "",
      workload,
      trials: same.map((trial) => ({ ...trial, setting: restricted(trial.setting, axes) })),
    }));
}

function rangeTrials(series: ProfiledSeries): NonEmpty<Trial>[] {
  // The profile is ranked by time, and a run keeps the order in which the settings were tried.
  const order = new Map(series.runs[0]?.kernels.map(({ key }, at) => [key, at]));
  const inRanges = series.profile.kernels
    .filter(({ setting }) => setting)
    .sort((a, b) => (order.get(a.key) ?? order.size) - (order.get(b.key) ?? order.size));
  const trials = [...groupBy(inRanges, ({ setting }) => settingText(setting)).values()].map((kernels) => ({
    setting: kernels[0].setting ?? {},
    series,
    kernels,
  }));
  return [...groupBy(trials, ({ setting }) => parametersKey(setting)).values()];
}

/** `settings` has the parameters of each variant that run.yaml gives some. */
export function findContests(
  all: ProfiledSeries[],
  settings: Map<string, Setting>,
  sizes: string[] | undefined,
): Contest[] {
  const ofVariants = all.flatMap((series) => {
    const setting = settings.get(series.variant);
    return setting ? [{ setting, series, kernels: series.profile.kernels }] : [];
  });
  const ofRanges = all
    .filter(({ variant, profile }) => !settings.has(variant) && profile.kernels.some(({ setting }) => setting))
    .flatMap(rangeTrials);
  return [
    ...contestsOf(ofVariants, "variants", sizes),
    ...ofRanges.flatMap((trials) => contestsOf(trials, "ranges", sizes)),
  ];
}
