// What the searches of an autotuner change in one capture's tallies.
import type { Tuning } from "../identity/autotuning.js";
import { functionName } from "../identity/parse-name.js";
import type { Notice } from "../model/notice.js";
import type { RangeTime } from "../model/run.js";
import { distinct, remember, sum } from "../support/collections.js";
import type { KernelTally } from "./kernel-tally.js";
import type { Sequence } from "./launch-order.js";

const MOST_NAMED = 5;

function placesIn(searches: Tuning[], launches: number): Uint8Array {
  const isInside = new Uint8Array(searches.length > 0 ? launches : 0);
  for (const { start, end } of searches) isInside.fill(1, start, end);
  return isInside;
}

/** Takes the trials' times out of their tallies and ranges, and returns which launches they are. */
export function leaveOut(
  tunings: Tuning[],
  tallies: KernelTally[],
  sequence: Sequence,
  ranges: RangeTime[],
): Uint8Array {
  const isTrial = placesIn(tunings, sequence.kernels.length);
  const workTimes = new Map<number, number[]>();
  isTrial.forEach((trial, place) => {
    const range = ranges[sequence.rangeAt(place)];
    if (!trial) return;
    remember(workTimes, sequence.kernels[place] as number, () => []);
    if (range) [range.launches, range.totalNs] = [range.launches - 1, range.totalNs - sequence.nsAt(place)];
  });
  isTrial.forEach((trial, place) => {
    if (!trial) workTimes.get(sequence.kernels[place] as number)?.push(sequence.nsAt(place));
  });
  for (const [number, times] of workTimes) tallies[number]?.keepOnly(times);
  return isTrial;
}

/** The tallies that the program launched nowhere but in these searches. */
export function onlyInside(searches: Tuning[], { kernels }: Sequence, isTrial: Uint8Array): number[] {
  if (searches.length === 0) return [];
  const isInside = placesIn(searches, kernels.length);
  const outside = new Set(kernels.filter((_, place) => !isInside[place] && !isTrial[place]));
  return distinct(kernels.filter((number, place) => isInside[place] && !outside.has(number)));
}

export function searchNotices(id: "autotuning" | "open-search", searches: Tuning[]): Notice[] {
  const kernels = distinct(searches.map(({ name }) => functionName(name))).slice(0, MOST_NAMED);
  const configurations = sum(searches.map(({ tried }) => tried.length));
  const launches = sum(searches.map(({ start, end }) => end - start));
  return searches.length > 0 ? [{ id, kernels, configurations, launches }] : [];
}
