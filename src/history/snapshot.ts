import type { DiagnosedKernel } from "../diagnose/diagnosed-kernel.js";
import { type ProfiledSeries, profileOf } from "../diagnose/profile.js";
import { DEFAULT_THRESHOLDS } from "../diagnose/thresholds.js";
import type { Kernel, KernelId } from "../model/kernel.js";
import type { Conditions, Run } from "../model/run.js";
import { FACTS } from "../profile/conditions.js";
import { present } from "../support/collections.js";
import { slugify } from "../support/text.js";
import type { TracedDigest, TracedKernel, TracedSeries } from "./trace.js";

/** One series of one digest, in the form that the rules of a comparison take. */
export interface Snapshot {
  digest: TracedDigest;
  traced: TracedSeries;
  /** Its times are the captures'. Classes and causes must be read from `facts`. */
  series: ProfiledSeries;
  /** In the order of `traced.kernels`. */
  kernels: DiagnosedKernel[];
  facts: Map<KernelId, TracedKernel>;
}

/** Some kernels of a snapshot that count as one. */
export interface Stop {
  snapshot: Snapshot;
  kernels: DiagnosedKernel[];
}

const keyOf = ({ name, grid, block }: TracedKernel): KernelId => `${name}\n${grid}\n${block}`;

function kernelFrom(traced: TracedKernel): Kernel {
  const { name, grid, block, launches, timed, totalNs, metrics } = traced;
  const [minNs, maxNs, stepNs] = traced.rangeNs;
  return {
    ...{ name, grid, block, launches, timed, totalNs, metrics, minNs, maxNs, stepNs },
    key: keyOf(traced),
    setting: null,
    cc: null,
    gpu: null,
    failed: 0,
    measures: [],
    steadyResources: true,
    hasRules: false,
    ncuAdvice: null,
    followers: new Map(),
  };
}

function inRun(kernel: Kernel, { runNs, runCycles, runTimed }: TracedKernel, run: number): Kernel | null {
  const [totalNs, cycles, timed = kernel.timed] = [runNs[run], runCycles?.[run], runTimed?.[run]];
  if (!totalNs) return null;
  const launches = timed + kernel.launches - kernel.timed;
  return { ...kernel, totalNs, timed, launches, metrics: cycles ? { cycles } : {} };
}

export function snapshotOf(digest: TracedDigest, traced: TracedSeries): Snapshot {
  const { variant, workload, conditions: declared, typed } = traced;
  const restored = traced.kernels.map((facts) => ({ facts, kernel: kernelFrom(facts) }));
  const facts = new Map(restored.map((entry) => [entry.kernel.key, entry.facts]));
  const reported = FACTS.map((fact) => [fact, (!typed.includes(fact) && declared[fact]) || null]);
  const runs = traced.runs.map(
    (fingerprint, run): Run => ({
      ...{ file: "", form: "", tool: "ncu", hosts: [], programs: [], passes: null, notices: [] },
      ...{ ranges: [], processes: [], devices: 1, labels: [], fingerprint },
      settings: { clockControl: null, cacheControl: null, replayMode: null },
      conditions: Object.fromEntries(reported) as Conditions,
      kernels: present(restored.map((entry) => inRun(entry.kernel, entry.facts, run))),
    }),
  );
  const profile = profileOf(
    { kernels: restored.map(({ kernel }) => kernel), ranges: [], runs: runs.length, notices: [] },
    ({ key }) => {
      const label = facts.get(key)?.label ?? "";
      return { label, id: slugify(label, "_"), shortName: label.replace(/ #\d+$/, "") };
    },
    {
      ...{ columns: [], overrides: [], programs: [], hosts: [], thresholds: DEFAULT_THRESHOLDS },
      device: { cc: undefined, sms: undefined },
      codeOf: () => null,
      placeOf: (file) => ({ file, url: null }),
    },
  );
  const byKey = new Map(profile.kernels.map((kernel) => [kernel.key, kernel]));
  return {
    digest,
    traced,
    series: { variant, workload, runs, counters: [], sourcePages: [], declared, profile },
    kernels: present(restored.map(({ kernel }) => byKey.get(kernel.key))),
    facts,
  };
}

export function kernelsAt({ kernels }: Snapshot, places: number[]): DiagnosedKernel[] {
  return present(places.map((place) => kernels[place]));
}

/** Equal for the same kernels in any order, in any snapshot. */
export function identityOf(kernels: Kernel[]): string {
  return kernels
    .map(({ key }) => key)
    .sort()
    .join("\n\n");
}

export function labelOf({ kernels }: Stop): string {
  return kernels.map(({ label }) => label).join(" + ");
}

/** Null for a group, which has no one class or cause. */
export function factsOf({ snapshot, kernels: [kernel, second] }: Stop): TracedKernel | null {
  return (kernel && !second && snapshot.facts.get(kernel.key)) || null;
}
