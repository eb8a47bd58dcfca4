// Follows each kernel through the settings, and tells whether its time depends on them.
import type { DiagnosedKernel } from "../../diagnose/diagnosed-kernel.js";
import { functionName } from "../../identity/parse-name.js";
import { launchKey, totalNs } from "../../model/kernel.js";
import { distinct, groupBy, present, rankBy } from "../../support/collections.js";
import { median } from "../../support/outliers.js";
import { memoised } from "../../support/text.js";
import { type Criterion, hasMoved, judge, spreadOf } from "../judge.js";
import { inEachRun, timeSample } from "../samples.js";
import type { Trial } from "./trials.js";

/** One kernel through all the settings, under whatever name or template arguments it has in each. */
export interface Followed {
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

export function followed(all: Trial[], byTrial: DiagnosedKernel[][], criterion: Criterion): Followed {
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
export function functionsOf(all: Trial[]): DiagnosedKernel[][][] {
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
