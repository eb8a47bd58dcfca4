// Kernels that replace others are on no line with them. As in a comparison, the total then tells what happened.
import { criteriaFor, judge } from "../compare/judge.js";
import { type BySide, isPaired, joined, type Pair } from "../compare/pair.js";
import { totalSample } from "../compare/samples.js";
import { unequalPairs } from "../compare/work.js";
import { launchCount, totalNs } from "../model/kernel.js";
import { distinctBy, type NonEmpty, sum } from "../support/collections.js";
import { median } from "../support/outliers.js";
import { pointOf, type Track } from "./course.js";
import { conditionsOf, type KernelHistory } from "./kernel-tracks.js";
import type { Links } from "./links.js";
import { hasStepTime } from "./measurements.js";
import { isRenamedWorkload, scoped } from "./programs.js";
import type { MeasuredKernel, Snapshot } from "./snapshot.js";
import { marginOf, stepOf } from "./steps.js";

/** Captures of one program differ in how much they cover. This many kinds of them are kept in view. */
const MOST_COVERS = 3;

/** With the kernels that no pair joins as pairs of one side. */
export function allPairs(before: Snapshot, after: Snapshot, links: Links): Pair<MeasuredKernel>[] {
  const pairs = links.pairs(before, after, after.digest.continues.includes(before.digest.path));
  const paired = new Set(pairs.flatMap(({ baseline, candidate }) => [...baseline, ...candidate]));
  const [gone = [], fresh = []] = [before, after].map(({ kernels }) => kernels.filter((one) => !paired.has(one)));
  const lone = { label: "", explicit: null, renamed: null, baseline: [], candidate: [] };
  return [
    ...pairs,
    ...gone.map((one) => ({ ...lone, baseline: [one] })),
    ...fresh.map((one) => ({ ...lone, candidate: [one] })),
  ];
}

/** The kernels that only one of the two has. */
export function unpaired(pairs: Pair<MeasuredKernel>[]): BySide<MeasuredKernel[]> {
  return joined(pairs.filter((pair) => !isPaired(pair)));
}

/** The kernels whose launches multiplied more than most did, and the time that those further launches take. */
export function launchedMore(all: Pair<MeasuredKernel>[]): { kernels: MeasuredKernel[]; ns: number } {
  const pairs = all.filter(isPaired);
  const factorOf = ({ baseline, candidate }: BySide<MeasuredKernel[]>): number =>
    launchCount(candidate) / launchCount(baseline);
  const usual = median(pairs.map(factorOf));
  const more = pairs.filter((pair) => factorOf(pair) > usual);
  const added = ({ baseline, candidate }: BySide<MeasuredKernel[]>): number =>
    (totalNs(candidate) ?? 0) - usual * (totalNs(baseline) ?? 0);
  return { kernels: joined(more).candidate, ns: sum(more.map(added)) };
}

/** Every launch is stored and timed, in every run. */
const isWhole = ({ stored }: Snapshot): boolean =>
  stored.kernels.length === stored.kernelCount &&
  stored.kernels.every(({ timed, launches, runTimed }) => timed === launches && !runTimed);

const coverOneJob = (baseline: Snapshot, candidate: Snapshot, links: Links): boolean =>
  isWhole(baseline) &&
  isWhole(candidate) &&
  unequalPairs(allPairs(baseline, candidate, links), { baseline, candidate }).length === 0;

/** Each digest's last adopted build, in runs of those whose totals can be compared. */
export interface Totals {
  snapshots: NonEmpty<Snapshot>;
  /** The program's measurement before the first, whose total could not be compared with it. */
  after: Snapshot | undefined;
}

export function totalsOf({ chronology, links }: KernelHistory): Totals[] {
  const tip = ({ snapshots }: Totals): Snapshot => snapshots.at(-1) ?? snapshots[0];
  return chronology.groups.flatMap((group) => {
    // A step holds its kernels, so their total decides nothing.
    const adopted = group.filter((one) => !one.whyNotAdopted && !hasStepTime(one.digest, one.stored.workload));
    const last = distinctBy(adopted.reverse(), ({ digest, stored }) => `${digest.path}\n${stored.workload}`).reverse();
    // The one that was last added to comes last.
    const all: Totals[] = [];
    for (const snapshot of last) {
      const follows = (earlier: Snapshot): boolean =>
        (earlier.stored.workload === snapshot.stored.workload ||
          isRenamedWorkload(scoped(earlier), scoped(snapshot))) &&
        links.areOneProgram(earlier, snapshot) &&
        !links.isOtherWork(earlier, snapshot);
      const near: Totals[] = [];
      const at = all.findLastIndex(
        (one) =>
          near.length < MOST_COVERS && follows(tip(one)) && near.push(one) && coverOneJob(tip(one), snapshot, links),
      );
      const [same] = at < 0 ? [] : all.splice(at, 1);
      same?.snapshots.push(snapshot);
      all.push(same ?? { snapshots: [snapshot], after: near[0] && tip(near[0]) });
    }
    return all;
  });
}

/** Only where kernels were replaced, since their own lines tell the rest. */
export function totalTracksOf(totals: Totals[], links: Links): Track[] {
  const replaces = (after: Snapshot, at: number, all: Snapshot[]): boolean =>
    at > 0 && unpaired(allPairs(all[at - 1] as Snapshot, after, links)).candidate.length > 0;
  return totals.flatMap(({ snapshots }): Track[] => {
    if (!snapshots.some(replaces)) return [];
    const stored = snapshots.map((one) => one.stored);
    return [
      {
        subject: {
          ...{ kind: "total", unit: "ns", better: "lower", isContext: false, cpu: null, became: null },
          conditions: conditionsOf(stored),
          workload: stored.at(-1)?.workload ?? "",
        },
        adopted: snapshots.map((one) =>
          pointOf(one.digest, one.stored, {
            label: "total kernel time",
            value: totalNs(one.kernels) ?? 0,
            runs: one.runs.length,
          }),
        ),
        notAdopted: [],
        between(earlier, later) {
          const sides = [snapshots[earlier], snapshots[later]] as [Snapshot, Snapshot];
          const margin = Math.max(...sides.map((snapshot) => marginOf({ snapshot, kernels: snapshot.kernels })));
          const { headline } = criteriaFor(snapshots.length, 0, margin);
          return stepOf(judge(totalSample(sides[0]), totalSample(sides[1]), headline));
        },
      },
    ];
  });
}
