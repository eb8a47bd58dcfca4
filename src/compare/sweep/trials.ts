import type { DiagnosedKernel } from "../../diagnose/diagnosed-kernel.js";
import type { ProfiledSeries } from "../../diagnose/profile.js";
import { dramBytes, launchCount, product } from "../../model/kernel.js";
import { parametersKey, type Setting, settingText } from "../../model/setting.js";
import { groupBy, type NonEmpty, sum } from "../../support/collections.js";
import { inEachRun, timedLaunches, timeSample } from "../samples.js";
import { type Timings, withoutColdLaunches } from "./cold-launches.js";
import { familyOf } from "./followed-kernels.js";
import type { Effort, Size } from "./size-evidence.js";
import { byAmountOfWork, sizesAmong } from "./sizes.js";

/** What ran under one setting. */
export interface Trial {
  setting: Setting;
  /** The workload's name, and the values of the parameters that size the problem. */
  workload: string;
  series: ProfiledSeries;
  kernels: DiagnosedKernel[];
  timings: Timings;
  /** What run.yaml or the profiler says went wrong with its build or its program. */
  failure: string | null;
}

/** The trials that did the same work, so that their times can be ranked. */
export interface Contest {
  source: "variants" | "ranges";
  sizes: Size[];
  trials: NonEmpty<Trial>;
}

/** What run.yaml says of the variants that are settings. */
export interface DeclaredSettings {
  settings: Map<string, Setting>;
  failures: Map<string, string>;
  /** The parameters that size the problem, where the data is not to decide. */
  sizes: string[] | undefined;
}

type Tried = Omit<Trial, "timings" | "workload">;

/** ncu's words for a program or a launch that did not end well. Its other errors are about its own counters. */
const CRASH = /returned an error code|LaunchFailed|Launch(?:ing)? .*failed|signal|illegal/i;

function crashIn({ profile }: ProfiledSeries): string | null {
  const errors = profile.notices.flatMap((notice) =>
    notice.id === "profiler" && notice.level === "error" ? [notice.text] : [],
  );
  return errors.find((text) => CRASH.test(text)) ?? null;
}

/** What all the launches of these kernels did together. */
export function workOf(kernels: DiagnosedKernel[]): Omit<Effort, "ns"> {
  const total = (figure: (kernel: DiagnosedKernel) => number | null | undefined): number =>
    sum(kernels.map((kernel) => (figure(kernel) ?? Number.NaN) * kernel.launches));
  return {
    threads: total(({ grid, block }) => (product(grid) ?? Number.NaN) * (product(block) ?? 1)),
    operations: total(({ rates }) => rates.operations),
    bytes: total(dramBytes),
  };
}

/** Whether some parameter counts the launches, or is the part of one job that each of them takes. */
export function launchesFollowSetting(trials: Pick<Trial, "setting" | "kernels">[]): boolean {
  return Object.keys(trials[0]?.setting ?? {}).some((name) => {
    const all = trials.map(({ setting, kernels }) => ({ value: Number(setting[name]), count: timedLaunches(kernels) }));
    const perValue = all.map(({ value, count }) => count / value);
    // The last launch of a job may be a part one.
    const most = Math.min(...all.map(({ value, count }) => count * value));
    return (
      perValue.every((count) => count === perValue[0]) ||
      all.every(({ value, count }) => value <= most && (count - 1) * value < most)
    );
  });
}

/** Repeats of a launch are not more work, and nor are more launches with fewer threads each. */
function effortsOf({ kernels, timings, failure }: Trial, areRepeats: boolean): Map<string, Effort> {
  const families = [...groupBy(failure ? [] : kernels, ({ name }) => familyOf(name))];
  return new Map(
    families.map(([family, same]) => {
      const [{ threads, operations, bytes }, launches] = [workOf(same), launchCount(same)];
      const { values } = timeSample(inEachRun(timings, same), areRepeats ? "launch" : "run");
      const [ns, repeats] = [values.length > 0 ? Math.min(...values) : 0, areRepeats ? launches : 1];
      const effort = { ns, threads: threads / launches, operations: operations / repeats, bytes: bytes / repeats };
      return [family, effort];
    }),
  );
}

function contestsOf(tried: Tried[], source: Contest["source"], declaredSizes: string[] | undefined): Contest[] {
  const timings = withoutColdLaunches(tried.map(({ series, kernels }) => inEachRun(series, kernels)));
  const trials = tried.map((one, at) => ({ ...one, workload: one.series.workload, timings: timings[at] as Timings }));
  const ran = trials.filter(({ kernels, failure }) => kernels.length > 0 && !failure);
  const areRepeats = source === "ranges" && !launchesFollowSetting(ran);
  const sized = trials.map((trial) => ({ ...trial, efforts: effortsOf(trial, areRepeats) }));
  const sizes = sizesAmong(sized, declaredSizes);
  return byAmountOfWork(trials, sizes).map((same) => ({ source, sizes, trials: same }));
}

function rangeTrials(series: ProfiledSeries): NonEmpty<Tried>[] {
  // The profile is ranked by time, and a run keeps the order in which the settings were tried.
  const order = new Map(series.runs[0]?.kernels.map(({ key }, at) => [key, at]));
  const inRanges = series.profile.kernels
    .filter(({ setting }) => setting)
    .sort((a, b) => (order.get(a.key) ?? order.size) - (order.get(b.key) ?? order.size));
  const groups = [...groupBy(inRanges, ({ setting }) => settingText(setting)).values()];
  // A program that crashed did so in the last range, unless a launch is known to have failed or came after it.
  const hasCulprit = series.profile.kernels.some(({ failed }) => failed > 0);
  const trials = groups.map((kernels) => {
    const isLast = kernels.some(({ key }) => order.get(key) === order.size - 1);
    return {
      setting: kernels[0].setting ?? {},
      series,
      kernels,
      failure: isLast && !hasCulprit ? crashIn(series) : null,
    };
  });
  return [...groupBy(trials, ({ setting }) => parametersKey(setting)).values()];
}

export function findContests(all: ProfiledSeries[], { settings, failures, sizes }: DeclaredSettings): Contest[] {
  const ofVariants = all.flatMap((series) => {
    const setting = settings.get(series.variant);
    const failure = failures.get(series.variant) ?? crashIn(series);
    return setting ? [{ setting, series, kernels: series.profile.kernels, failure }] : [];
  });
  const ofRanges = all
    .filter(({ variant, profile }) => !settings.has(variant) && profile.kernels.some(({ setting }) => setting))
    .flatMap(rangeTrials)
    .flatMap((trials) => contestsOf(trials, "ranges", sizes));
  // Ranges that only name sizes label a program's phases, and are no sweep.
  const isSweep = ({ sizes, trials: [{ setting }] }: Contest): boolean =>
    !sizes.some(({ name, isCertain }) => isCertain && name in setting);
  return [...contestsOf(ofVariants, "variants", sizes), ...ofRanges.filter(isSweep)];
}
