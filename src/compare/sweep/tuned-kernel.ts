import type { DiagnosedKernel } from "../../diagnose/diagnosed-kernel.js";
import { functionName } from "../../identity/parse-name.js";
import { launchKey } from "../../model/kernel.js";
import { goesBy } from "../../profile/labels.js";
import { distinct, groupBy, rankBy } from "../../support/collections.js";
import { memoised } from "../../support/text.js";
import { type Criterion, hasMoved, judge, spreadOf } from "../judge.js";
import { inEachRun, timeSample } from "../samples.js";
import type { Trial } from "./trials.js";

/** One kernel through all the settings, under whatever name or template arguments it has in each. */
export interface Tuned {
  name: string;
  /** Each with only this kernel. */
  trials: Trial[];
  /** Its time differs between some settings. */
  moves: boolean;
}

const familyOf = memoised(functionName);

/** `blur_16` and `blur_32` are `blur_*`. */
function sharedName(kernels: DiagnosedKernel[]): string {
  const [first = "", ...others] = distinct(kernels.map(({ name }) => familyOf(name)));
  if (others.length === 0) return first;
  const end = [...first].findIndex((letter, at) => others.some((other) => other[at] !== letter));
  const stem = (end < 0 ? first : first.slice(0, end)).replace(/\d+$/, "");
  return stem.length > 2 ? `${stem}*` : [first, others[0], ...(others[1] ? ["…"] : [])].join(", ");
}

function followed(
  all: Trial[],
  pick: (trial: Trial, at: number) => DiagnosedKernel[],
  criterion: Criterion,
): Tuned & { reshaped: boolean; spanNs: number; settings: number } {
  const trials = all.map((trial, at) => ({ ...trial, kernels: pick(trial, at) }));
  const ran = trials.filter(({ kernels }) => kernels.length > 0);
  const samples = ran
    .map(({ series, kernels }) => timeSample(inEachRun(series, kernels), "launch"))
    .filter(({ values }) => values.length > 0);
  const ranked = rankBy(samples, (sample) => spreadOf(sample)?.mean);
  const [slowest, fastest] = [ranked[0], ranked.at(-1)];
  const change = slowest && fastest && judge(fastest, slowest, criterion);
  return {
    name: sharedName(ran.flatMap(({ kernels }) => kernels)),
    trials,
    moves: change !== undefined && hasMoved(change),
    reshaped: distinct(ran.map(({ kernels }) => kernels.map(launchKey).sort().join())).length > 1,
    spanNs: (change?.candidate?.mean ?? 0) - (change?.baseline?.mean ?? 0),
    settings: ran.length,
  };
}

/**
 * The kernel whose time the settings move most, or those that `wanted` names, and then the others that move.
 * Empty if no kernel ran under two settings.
 */
export function tunedKernels(all: Trial[], wanted: string[], criterion: Criterion): Tuned[] {
  const families = all.map(({ kernels }) => groupBy(kernels, ({ name }) => familyOf(name)));
  const running = families.filter(({ size }) => size > 0);
  const names = distinct(running.flatMap((family) => [...family.keys()]));
  const countOf = (name: string): number => running.filter((family) => family.has(name)).length;
  const [recurring, everywhere] = [2, running.length].map((least) => names.filter((name) => countOf(name) >= least));
  const byName = (recurring ?? []).map((name) => followed(all, (_, at) => families[at]?.get(name) ?? [], criterion));
  // A kernel that is generated for each setting is the largest of those that some settings lack.
  const generated = followed(
    all,
    ({ kernels }, at) => {
      const own = kernels.filter(({ name }) => !everywhere?.includes(familyOf(name)));
      const [largest] = rankBy(own, ({ totalNs }) => totalNs);
      return (largest && families[at]?.get(familyOf(largest.name))) ?? [];
    },
    criterion,
  );
  const candidates = [...byName, generated].filter(({ settings }) => settings >= Math.min(2, running.length || 1));
  const ranked = candidates.sort(
    (a, b) => +b.moves - +a.moves || +b.reshaped - +a.reshaped || b.spanNs - a.spanNs || b.settings - a.settings,
  );
  const isWanted = (kernel: DiagnosedKernel): boolean => wanted.some((name) => goesBy(kernel, name));
  const named = followed(all, ({ kernels }) => kernels.filter(isWanted), criterion);
  const tuned = named.settings > 0 ? named : ranked[0];
  if (!tuned) return [];
  const taken = new Set(tuned.trials.flatMap(({ kernels }) => kernels));
  const isOther = ({ trials }: Tuned): boolean => trials.every(({ kernels }) => !kernels.some((one) => taken.has(one)));
  // One that only some settings launch, such as a reduction after a split, adds to their time too.
  const others = byName.filter((other) => isOther(other) && (other.moves || other.settings < tuned.settings));
  return [tuned, ...others];
}
