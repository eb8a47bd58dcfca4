// Which kernels a sweep is judged on: all whose time depends on the setting. The others would only add their noise.
import type { DiagnosedKernel } from "../../diagnose/diagnosed-kernel.js";
import { functionName } from "../../identity/parse-name.js";
import { launchKey, totalNs } from "../../model/kernel.js";
import { goesBy } from "../../profile/labels.js";
import { distinct, groupBy, present, rankBy } from "../../support/collections.js";
import { median } from "../../support/outliers.js";
import { memoised } from "../../support/text.js";
import { type Criterion, hasMoved, judge, spreadOf } from "../judge.js";
import { inEachRun, timedLaunches, timeSample } from "../samples.js";
import type { Contest, Trial } from "./trials.js";

/** A trial with only the kernels that count. */
export interface CountedTrial extends Trial {
  /** Those of them that are the tuned kernel. */
  tuned: DiagnosedKernel[];
  /** Kernels that count, and that only other settings launch. */
  lacks: string[];
}

export interface Tuning {
  kernel: string;
  alsoCounted: string[];
  /** Their time depends on the setting too, but run.yaml names others. */
  alsoMoved: string[];
  trials: CountedTrial[];
}

/** One kernel through all the settings, under whatever name or template arguments it has in each. */
interface Followed {
  name: string;
  byTrial: DiagnosedKernel[][];
  /** One launch takes longer under some settings. */
  moves: boolean;
  /** Its launch differs between settings, and its time is not known to be the same. */
  mayMove: boolean;
  usualNs: number;
}

export const familyOf = memoised(functionName);

/** `blur_16` and `blur_32` are `blur_*`. */
function sharedName(kernels: DiagnosedKernel[]): string {
  const [first = "", ...others] = distinct(kernels.map(({ name }) => familyOf(name)));
  if (others.length === 0) return first;
  const end = [...first].findIndex((letter, at) => others.some((other) => other[at] !== letter));
  const stem = (end < 0 ? first : first.slice(0, end)).replace(/\d+$/, "");
  return stem.length > 2 ? `${stem}*` : [first, others[0], ...(others[1] ? ["…"] : [])].join(", ");
}

function followed(all: Trial[], byTrial: DiagnosedKernel[][], criterion: Criterion): Followed {
  const sound = byTrial.map((kernels, at) => (all[at]?.failure ? [] : kernels));
  const ran = sound.filter(({ length }) => length > 0);
  const samples = all
    .map(({ timings }, at) => timeSample(inEachRun(timings, sound[at] ?? []), "launch"))
    .filter(({ values }) => values.length > 0);
  const ranked = rankBy(samples, (sample) => spreadOf(sample)?.mean);
  const [slowest, fastest] = [ranked[0], ranked.at(-1)];
  const change = slowest && fastest && judge(fastest, slowest, criterion);
  const isReshaped = distinct(ran.map((kernels) => kernels.map(launchKey).sort().join())).length > 1;
  return {
    name: sharedName(byTrial.flat()),
    byTrial,
    moves: change !== undefined && hasMoved(change),
    mayMove: isReshaped && change?.verdict !== "same",
    usualNs: median(present(ran.map(totalNs))) || 0,
  };
}

/** Each trial's kernels by function. A kernel that is generated for each setting is one function. */
function functionsOf(all: Trial[]): DiagnosedKernel[][][] {
  const families = all.map(({ kernels }) => groupBy(kernels, ({ name }) => familyOf(name)));
  const sound = families.filter(({ size }, at) => size > 0 && !all[at]?.failure);
  const counts = groupBy(
    sound.flatMap((family) => [...family.keys()]),
    (name) => name,
  );
  // The largest of the kernels that some settings lack.
  const own = families.map(
    (family) =>
      rankBy(
        [...family].filter(([name]) => counts.get(name)?.length !== sound.length),
        ([, kernels]) => totalNs(kernels),
      )[0],
  );
  const isGenerated = distinct(present(own).map(([name]) => name)).length > 1;
  const generated = families.map((family, at) => {
    const [name = "", kernels = []] = (isGenerated && own[at]) || [];
    family.delete(name);
    return kernels;
  });
  const names = distinct(families.flatMap((family) => [...family.keys()]));
  return [
    ...names.map((name) => families.map((family) => family.get(name) ?? [])),
    ...(isGenerated ? [generated] : []),
  ];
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
  const trials = all.map((trial, at): CountedTrial => {
    const [tuned = [], helped = []] = [lead.byTrial[at], helping[at]];
    // Without the tuned kernel, a setting did the job only if its other kernels took that work over.
    const didJob = tuned.length > 0 || (totalNs(helped) ?? 0) > usualNs * (1 + criterion.margin / 100);
    const lacks = [lead, ...helpers].filter(({ byTrial }) => !byTrial[at]?.length).map(({ name }) => name);
    return { ...trial, tuned: tuned.length > 0 ? tuned : helped, kernels: didJob ? [...tuned, ...helped] : [], lacks };
  });
  const namesOf = (some: Followed[]): string[] => some.map(({ name }) => name);
  return { kernel: lead.name, alsoCounted: namesOf(helpers), alsoMoved: isNamed ? namesOf(dependent) : [], trials };
}
