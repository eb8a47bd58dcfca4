import type { Kernel } from "../profile/kernel.js";
import type { Profile } from "../profile/profile.js";
import { type Conditions, type Run, totalNs } from "../profile/run.js";
import { highest, present, sum } from "../support/collections.js";
import type { Sample } from "./judge.js";

/** One variant on one workload. */
export interface Side {
  variant: string;
  workload: string;
  runs: Run[];
  profile: Profile;
  /** From run.yaml, for what the captures do not say. */
  declared: Partial<Conditions>;
}

/** GPU timestamps advance in steps of this many ns. */
const TIMER_STEP = 32;

const indexes = new WeakMap<Run, Map<string, Kernel>>();

function kernelsIn(run: Run, wanted: Kernel[]): Kernel[] {
  const byKey = indexes.get(run) ?? new Map(run.kernels.map((kernel) => [kernel.key, kernel]));
  indexes.set(run, byKey);
  return present(wanted.map(({ key }) => byKey.get(key)));
}

/** Each run's summed time in these kernels. Launches in one process are not independent; runs are. */
export function timeSample({ runs }: Side, kernels: Kernel[]): Sample {
  const perRun = runs.map((run) => kernelsIn(run, kernels));
  const resolutions = perRun.map((found) =>
    Math.sqrt(sum(found.map(({ stepNs, timed }) => Math.max(stepNs, TIMER_STEP) ** 2 * timed))),
  );
  return { values: present(perRun.map(totalNs)), resolution: highest(...resolutions) ?? 0 };
}
