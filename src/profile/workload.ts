// Turns one capture's tallies into its kernels, once the order of all launches is known.
import { findTunings } from "../identity/autotuning.js";
import { findStartUp } from "../identity/start-up.js";
import { type Kernel, type KernelId, totalNs } from "../model/kernel.js";
import type { Notice } from "../model/notice.js";
import type { RangeTime, Run } from "../model/run.js";
import { parametersKey, restricted, type Setting } from "../model/setting.js";
import { distinct, groupBy, type NonEmpty, rankBy } from "../support/collections.js";
import { KernelTally } from "./kernel-tally.js";
import type { Sequence } from "./launch-order.js";
import type { MeasurePool } from "./measures.js";
import { isSameSize } from "./problem-size.js";
import { sweptParameters } from "./swept-parameters.js";
import { leaveOut, onlyInside, searchNotices } from "./trials.js";

/** More kernels in ranges with parameters than any sweep has. The parameters then count something, and are ignored. */
export const MOST_IN_SETTINGS = 5000;
const SETTING_MARK = "\n\t";
/** Percent of the time. */
const MUCH_START_UP = 20;
/** Every counter of more kernels than this would not fit in memory, so only the largest keep theirs. */
const MOST_IN_FULL = 10_000;
const MAJOR_KERNELS = 1000;

export type Workload = Pick<Run, "kernels" | "ranges" | "trials" | "startUp" | "sizes" | "configurations" | "notices">;
type Keyed = Pick<Kernel, "key" | "setting">;

export function keyWith(key: string, setting: Setting | null): string {
  return setting ? key + SETTING_MARK + Object.entries(setting).sort().join(" ") : key;
}

function joined(parts: NonEmpty<KernelTally>, { key, setting }: Keyed = parts[0]): KernelTally {
  const [first] = parts;
  if (parts.length === 1 && first.key === key) return first;
  const whole = new KernelTally(first.number, key, first.identity, setting, first.variation);
  for (const part of parts) whole.absorb(part);
  return whole;
}

/** Each tally's key and setting, once the parameters that are not swept are left out. */
function sweptKeys(tallies: KernelTally[], pool: MeasurePool): Keyed[] {
  const inRanges = [
    ...groupBy(
      tallies.filter(({ setting }) => setting),
      ({ key }) => key,
    ).values(),
  ];
  if (inRanges.length === 0) return tallies;
  const swept = sweptParameters(
    inRanges.length < MOST_IN_SETTINGS ? inRanges.map((same) => joined(same).finish(pool)) : [],
  );
  return tallies.map((tally) => {
    const names = swept.get(parametersKey(tally.setting)) ?? [];
    const setting = tally.setting && names.length > 0 ? restricted(tally.setting, names) : null;
    return { key: keyWith(tally.key.split(SETTING_MARK)[0] ?? "", setting), setting };
  });
}

/** A library's own search, such as cuDNN's, tries other kernels, and shows only as start-up. */
function startUpNotices(early: Kernel[], all: Kernel[]): Notice[] {
  const startUp = early.filter(({ setting }) => !setting);
  const percent = (100 * (totalNs(startUp) ?? 0)) / (totalNs(all) || 1);
  return percent >= MUCH_START_UP ? [{ id: "start-up", count: startUp.length, percent }] : [];
}

/** The kernels come in the order of their first launches. */
export function workloadOf(
  tallies: KernelTally[],
  sequence: Sequence,
  ranges: RangeTime[],
  pool: MeasurePool,
): Workload {
  const keyed = sweptKeys(tallies, pool);
  const keyedOf = (number: number): Keyed => keyed[number] as Keyed;
  const configurations = tallies.map((tally) => tally.configuration);
  // Configurations that NVTX ranges name are a sweep, which is what the capture is for.
  const searches = findTunings(sequence.kernels, configurations).filter(({ tried }) =>
    tried.every((number) => keyedOf(number).setting === keyedOf(tried[0] ?? 0).setting),
  );
  const tunings = searches.filter(({ isSettled }) => isSettled);
  const isTrial = leaveOut(tunings, tallies, sequence, ranges);
  const work = tunings.length > 0 ? sequence.kernels.filter((_, place) => !isTrial[place]) : sequence.kernels;
  const used = distinct(work).map((number) => tallies[number] as KernelTally);
  const groups = [...groupBy(used, ({ number }) => keyedOf(number).key).values()];
  const whole = (parts: NonEmpty<KernelTally>): KernelTally => joined(parts, keyedOf(parts[0].number));

  const partsBy = (kindOf: (tally: KernelTally, all: KernelTally[]) => unknown): Map<KernelId, Kernel[]> =>
    new Map(
      groups.flatMap((group) => {
        const kinds = group.length > 1 ? [...groupBy(group, (tally) => kindOf(tally, group)).values()] : [];
        if (kinds.length < 2) return [];
        return [[keyedOf(group[0].number).key, kinds.map((parts) => whole(parts).finish(pool))]];
      }),
    );

  const wholes = groups.map(whole);
  const isThinned = wholes.length > MOST_IN_FULL;
  const major = new Set(isThinned ? rankBy(wholes, ({ totalNs }) => totalNs).slice(0, MAJOR_KERNELS) : wholes);
  const placeOf = new Int32Array(tallies.length).fill(-1);
  for (const [at, group] of groups.entries()) for (const { number } of group) placeOf[number] = at;
  sequence.before.forEach((before, place) => {
    if (before < 0 || isTrial[place] || isTrial[place - 1]) return;
    const leader = wholes[placeOf[before] as number];
    if (leader && major.has(leader)) leader.addFollower(keyedOf(sequence.kernels[place] as number).key);
  });
  const trials = tunings.flatMap(({ start, end }) => distinct(sequence.kernels.subarray(start, end)));
  const open = searches.filter(({ isSettled }) => !isSettled);
  const kernels = wholes.map((tally) => tally.finish(pool, !major.has(tally)));
  for (const number of onlyInside(open, sequence, isTrial))
    (kernels[placeOf[number] as number] as Kernel).mayBeTrial = true;
  const startUp = [...findStartUp(work.map((number) => placeOf[number] as number))].map((at) => kernels[at] as Kernel);
  return {
    kernels,
    ranges: ranges.filter(({ launches }) => launches > 0),
    trials: trials.length > 0 ? new Set(trials.map((number) => keyedOf(number).key)) : undefined,
    startUp: new Set(startUp.map(({ key }) => key)),
    sizes: partsBy(({ variation }, all) =>
      all.find((other) => isSameSize(other.variation.operations, variation.operations)),
    ),
    configurations: partsBy(({ variation }) => `${variation.registers} ${variation.sharedBytes}`),
    notices: [
      ...searchNotices("autotuning", tunings),
      ...searchNotices("open-search", open),
      ...startUpNotices(startUp, kernels),
      ...(isThinned ? [{ id: "many-kernels" as const, kernels: wholes.length, diagnosed: major.size }] : []),
    ],
  };
}
