// Which kernels a sweep is judged on: all whose time depends on the setting. The others would only add their noise.
import type { DiagnosedKernel } from "../../diagnose/diagnosed-kernel.js";
import { totalNs } from "../../model/kernel.js";
import { goesBy } from "../../profile/labels.js";
import { distinct, sum } from "../../support/collections.js";
import { median } from "../../support/outliers.js";
import type { Criterion } from "../judge.js";
import { timedLaunches } from "../samples.js";
import { type Followed, followed, functionsOf } from "./followed-kernels.js";
import type { Contest, Trial } from "./trials.js";

/** A trial with only the kernels that count. */
export interface CountedTrial extends Trial {
  /** Those of them that are the tuned kernel. */
  tuned: DiagnosedKernel[];
  /** Kernels that count, and that only other settings launch. */
  lacks: string[];
  /** Nothing in its parameters or its other kernels accounts for one of those, as when a launch fails unchecked. */
  mayBeIncomplete: boolean;
}

export interface Tuning {
  kernel: string;
  alsoCounted: string[];
  /** Their time depends on the setting too, but run.yaml names others. */
  alsoMoved: string[];
  trials: CountedTrial[];
}

/** Values that turn a step off, as one split needs no reduction. A word may name another algorithm. */
const LEAVES_STEPS_OUT = /^(?:[01]|-.*|[a-z].*)$/i;
/** Of the time. A smaller kernel may only handle a remainder, which some settings do not leave. */
const LEAST_MISSED_SHARE = 0.1;

const namesOf = (some: Followed[]): string[] => some.map(({ name }) => name);

/** A kernel's usual time under the settings that launch `other`. */
function usualAmong({ byTrial }: Followed, other: Followed): number {
  return median(byTrial.flatMap((kernels, at) => (other.byTrial[at]?.length ? (totalNs(kernels) ?? 0) : [])));
}

/** Nothing accounts for the kernel that setting `at` lacks: no value turns it off, and no other kernel took its time. */
function isUnexplained(missing: Followed, at: number, all: Trial[], counted: Followed[]): boolean {
  const [having, own] = [all.filter((_, other) => missing.byTrial[other]?.length), all[at]?.setting ?? {}];
  const isTurnedOff = Object.entries(own).some(
    ([name, value]) => LEAVES_STEPS_OUT.test(value) && having.every(({ setting }) => setting[name] !== value),
  );
  const extraNs = (one: Followed): number =>
    one.byTrial[at]?.length ? (totalNs(one.byTrial[at] ?? []) ?? 0) - usualAmong(one, missing) : 0;
  const isTakenOver = sum(counted.map(extraNs)) > missing.usualNs / 2;
  const isMinor = missing.usualNs < LEAST_MISSED_SHARE * sum(counted.map((one) => one.usualNs));
  return !isTurnedOff && !isTakenOver && !isMinor;
}

/** Null if no kernel ran. `wanted` are the kernels that run.yaml names. */
export function tuningOf({ source, trials: all }: Contest, wanted: string[], criterion: Criterion): Tuning | null {
  const follow = (byTrial: DiagnosedKernel[][]): Followed => followed(all, byTrial, criterion);
  const isWanted = (kernel: DiagnosedKernel): boolean => wanted.some((name) => goesBy(kernel, name));
  const named = all.map(({ kernels }) => kernels.filter(isWanted));
  const isNamed = named.some(({ length }) => length > 0);
  const functions = functionsOf(all)
    .filter((byTrial) => !byTrial.flat().some(isWanted))
    .map(follow)
    .sort((a, b) => +b.moves - +a.moves || +b.mayMove - +a.mayMove || b.usualNs - a.usualNs);
  const [lead, ...others] = isNamed ? [follow(named), ...functions] : functions;
  if (!lead) return null;

  const complete = [...all.keys()].filter((at) => !all[at]?.failure && lead.byTrial[at]?.length);
  const launches = ({ byTrial }: Followed, at: number): number => timedLaunches(byTrial[at] ?? []);
  const varies = (count: (at: number) => number): boolean => distinct(complete.map(count)).length > 1;
  // Each repeat of a benchmark has its own flush or fill, so launches that keep step with the tuned kernel's are even.
  const isUneven = (other: Followed): boolean =>
    varies((at) => launches(other, at)) &&
    (source === "variants" ||
      varies((at) => Math.sign(launches(other, at))) ||
      !varies((at) => launches(lead, at)) ||
      varies((at) => Math.round(launches(other, at) / launches(lead, at))));
  const isSetUp = (other: Followed): boolean =>
    source === "ranges" && other.byTrial.slice(1).flat().length === 0 && launches(other, 0) < launches(lead, 0);
  const dependent = others.filter((other) => !isSetUp(other) && (other.moves || other.mayMove || isUneven(other)));
  const joined = (some: Followed[]): DiagnosedKernel[][] =>
    all.map((_, at) => some.flatMap((one) => one.byTrial[at] ?? []));
  // Kernels that are each too noisy to show a change may show it together.
  const rest = others.filter((other) => !dependent.includes(other) && !isSetUp(other));
  if (rest.length > 1 && follow(joined(rest)).moves) dependent.push(...rest);

  const helpers = isNamed ? [] : dependent;
  const helping = joined(helpers);
  const usualNs = median(complete.map((at) => totalNs(helping[at] ?? []) ?? 0));
  const counted = [lead, ...helpers];
  const trials = all.map((trial, at): CountedTrial => {
    const [tuned = [], helped = []] = [lead.byTrial[at], helping[at]];
    // Without the tuned kernel, a setting did the job only if its other kernels took that work over.
    const didJob = tuned.length > 0 || (totalNs(helped) ?? 0) > usualNs * (1 + criterion.margin / 100);
    const lacked = counted.filter(({ byTrial }) => !byTrial[at]?.length);
    return {
      ...trial,
      tuned: tuned.length > 0 ? tuned : helped,
      kernels: didJob ? [...tuned, ...helped] : [],
      lacks: namesOf(lacked),
      // A kernel that few settings launch is their own extra step.
      mayBeIncomplete: lacked.some(
        (one) =>
          2 * one.byTrial.filter(({ length }) => length > 0).length >= complete.length &&
          isUnexplained(one, at, all, counted),
      ),
    };
  });
  return { kernel: lead.name, alsoCounted: namesOf(helpers), alsoMoved: isNamed ? namesOf(dependent) : [], trials };
}
