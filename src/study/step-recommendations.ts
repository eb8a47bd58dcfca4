import { ruleFor } from "../diagnose/causes/rules.js";
import type { Profile } from "../diagnose/profile.js";
import type { Recommendation } from "../diagnose/recommendations.js";
import { signatureOf } from "../identity/relation.js";
import type { StepCause, Timeline } from "../model/timeline.js";
import { distinct, groupBy, rankBy, sum } from "../support/collections.js";
import { launchOf } from "./timeline.js";

/** One entry of the list that ranks changes to the program and to its kernels together. */
export interface StepRecommendation {
  cause: StepCause | null;
  kernels: Recommendation | null;
  /** An estimate: the share of a step that would go. Null if the captures allow none. */
  gain: number | null;
  savedNs: number | null;
}

/** A change to kernels that saves less of a step is not worth listing. */
const LEAST_GAIN = 0.01;
/** Without an estimate, the kernels must take this much of a step. */
const LEAST_PART = 0.1;

export function stepRecommendations(timeline: Timeline, profile: Profile): StepRecommendation[] {
  const { causes, kernelTimes, kernelEffect, untracedNs, steps } = timeline;
  const stepNs = untracedNs ?? steps.meanNs;
  // The profile may come from ncu, which spells names its own way.
  const spellingFree = (kernel: Parameters<typeof launchOf>[0]): string =>
    launchOf({ ...kernel, name: signatureOf(kernel.name) });
  const traced = groupBy(profile.recommendations.length > 0 ? kernelTimes : [], spellingFree);
  const forKernels = profile.recommendations.flatMap((kernels): StepRecommendation[] => {
    const keys = new Set(kernels.keys);
    const own = profile.kernels.filter(({ key }) => keys.has(key));
    const times = distinct(own.map(spellingFree)).flatMap((launch) => traced.get(launch) ?? []);
    const inStepNs = sum(times.map(({ ns }) => ns)) * kernelEffect.afterwards;
    const unestimated = [{ cause: null, kernels, gain: null, savedNs: null }];
    // A trace alone shows a kernel's shape, but not whether that costs anything. A name can say more.
    if (own.every((kernel) => kernel.class === "unknown")) {
      const isPlain = own[0]?.causes.some(({ id }) => id === kernels.id && ruleFor(id).showsInName);
      return isPlain && inStepNs >= LEAST_PART * stepNs ? unestimated : [];
    }
    if (times.length === 0 || kernels.gain === null) return unestimated;
    const savedNs = Math.round((kernels.gain / 100) * inStepNs);
    const gain = savedNs / stepNs;
    return gain >= LEAST_GAIN ? [{ cause: null, kernels, gain, savedNs }] : [];
  });
  const all: StepRecommendation[] = causes.map((cause) => ({
    cause,
    kernels: null,
    gain: cause.gain,
    savedNs: cause.savedNs,
  }));
  // A cause's gain rests on those before it, so the causes keep their order.
  for (const entry of rankBy(forKernels, ({ gain }) => gain)) {
    all.splice(all.findLastIndex(({ gain }) => (gain ?? 0) >= (entry.gain ?? 0)) + 1, 0, entry);
  }
  return all;
}
