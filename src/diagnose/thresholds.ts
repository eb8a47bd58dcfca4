import { InputError } from "../support/errors.js";

export interface Thresholds {
  /** Percent of peak at which a unit is at its roof. */
  roof: number;
  /** Percent of peak under which a unit is not the limit. */
  low: number;
  /** Points between compute and memory that pick a side. */
  gap: number;
  /** Waves under which the grid leaves much of the GPU empty. */
  starvedWaves: number;
  /** Theoretical occupancy, in percent, under which too few warps hide latency. */
  lowOccupancy: number;
  /** Percent of a kernel's time that a cause must be able to remove. */
  leastGain: number;
  /** Percent of profiled time that a kernel needs for a paragraph. */
  leastShare: number;
  /** What an empty kernel measures under the profiler, in microseconds. No change goes below it. */
  launchFloor: number;
  /** Percent of change that an A/B must exceed to be faster or slower. */
  margin: number;
}

export const DEFAULT_THRESHOLDS: Thresholds = {
  roof: 80,
  low: 60,
  gap: 10,
  starvedWaves: 0.8,
  lowOccupancy: 50,
  leastGain: 10,
  leastShare: 1,
  launchFloor: 2,
  margin: 2,
};

export function withDefaults(given: { [Name in keyof Thresholds]?: number | undefined } = {}): Thresholds {
  const set = Object.entries(given).filter(([, value]) => value !== undefined);
  const [wrong] =
    set.find(([name, value = 0]) => !Object.hasOwn(DEFAULT_THRESHOLDS, name) || !(value >= 0 && value <= 100)) ?? [];
  if (wrong)
    throw new InputError(
      `${wrong}: thresholds are numbers from 0 to 100, named ${Object.keys(DEFAULT_THRESHOLDS).join(", ")}`,
    );
  return { ...DEFAULT_THRESHOLDS, ...Object.fromEntries(set) };
}
