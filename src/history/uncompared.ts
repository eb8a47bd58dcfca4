// Where a digest starts a line although its program had one, silence would read as a pass.

import { PLAIN_LOSS } from "../compare/gate.js";
import { OTHER_DAY_MARGIN } from "../compare/judge.js";
import { isSameGpu } from "../gpu/gpu-name.js";
import { launchCount, totalNs } from "../model/kernel.js";
import { distinctBy, groupBy, rankBy } from "../support/collections.js";
import { fold } from "../support/text.js";
import { type FigureTrack, kinshipIn, type Reading, statedValue, stepBetween } from "./figure-tracks.js";
import type { KernelHistory } from "./kernel-tracks.js";
import { appearancesAfter } from "./lines.js";
import type { MeasuredDigest, StoredSeries } from "./measurements.js";
import type { MeasuredKernel, Snapshot } from "./snapshot.js";
import { allPairs, launchedMore, type Totals, unpaired } from "./total-tracks.js";

/** What must be equal for two readings to be judged. */
const FACETS = ["name", "unit", "better", "method", "gpu", "workload"] as const;

export interface Side {
  digest: string;
  workload: string;
  /** A figure's. */
  value?: number;
  unit?: string | null;
  /** Kernels', and those that the other side lacks. */
  conditions?: StoredSeries["conditions"];
  kernels?: string[];
}

/** Something that a digest and an earlier one of its program both measured, and that got no verdict. */
export interface Uncompared {
  /**
   * A figure's `differences`, or too few or too noisy `runs`. A kernel's `launches`. For all kernels, other `conditions`
   * or another `input`, and for their total, `new-kernels` or `more-launches`.
   */
  reason: "differences" | "runs" | "launches" | "conditions" | "input" | "new-kernels" | "more-launches";
  label: string | null;
  own: Side;
  earlier: Side;
  differences: { what: (typeof FACETS)[number]; was: string | null; now: string | null }[];
  failsGate: boolean;
}

type Place = { workload: string; gpu?: string | undefined; cpu?: string | undefined };

/** Two GPUs, CPUs or workloads that are both named, and named differently, were never meant to be compared. */
function mayMatch(a: Place, b: Place): boolean {
  const differ = (one = "", other = ""): boolean => one !== "" && other !== "" && fold(one) !== fold(other);
  return (
    !differ(a.workload, b.workload) && !differ(a.cpu, b.cpu) && (!a.gpu || !b.gpu || isSameGpu(a.gpu, b.gpu, true))
  );
}

function differencesOf(before: Reading, after: Reading): Uncompared["differences"] {
  return FACETS.map((what) => ({ what, was: before[what] || null, now: after[what] || null })).filter(
    ({ what, was, now }) => (what === "gpu" ? !was !== !now : was !== now),
  );
}

/** `digests` are in order of date. */
export function uncomparedFigures(
  checked: MeasuredDigest[],
  digests: MeasuredDigest[],
  all: FigureTrack[],
  known: KernelHistory,
): Uncompared[] {
  const kinship = kinshipIn(known);
  const order = new Map(digests.map((digest, at) => [digest, at]));
  const placeOf = ({ digest }: Reading): number => order.get(digest) ?? 0;
  const sideOf = (one: Reading): Side => ({
    digest: one.digest.number,
    workload: one.workload,
    value: statedValue(one),
    unit: one.unit,
  });
  const lines = all
    .filter(({ subject, readings }) => !subject.isContext && readings[0])
    .map(({ readings }) => readings);
  const namesakes = groupBy(lines, ([first]) => `${first?.kind} ${fold(first?.name ?? "")}`);
  return [...namesakes.values()].flatMap((same) =>
    same.flatMap(([first, ...later]): Uncompared[] => {
      if (!first || !checked.includes(first.digest)) return [];
      const own = later.findLast(({ digest }) => digest === first.digest) ?? first;
      const ended = same
        .filter((line) => line.every(({ digest }) => digest !== own.digest))
        .flatMap((line) => line.findLast((one) => placeOf(one) < placeOf(own)) ?? [])
        .filter((one) => mayMatch(one, own) && kinship(one.digest, own.digest) !== false);
      const [before] = rankBy(rankBy(ended, placeOf), (one) => -differencesOf(one, own).length);
      const differences = before ? differencesOf(before, own) : [];
      if (!before || differences.length === 0) return [];
      // One that its own digest judged has passed a test, and fails only if it looks worse than before.
      const step = before.unit === own.unit && before.better === own.better ? stepBetween(before, own, 1) : null;
      const failsGate = !(own.isBaseline || own.change) || step?.verdict === "slower" || step?.doubt === "loss";
      return [
        { reason: "differences", label: own.name, own: sideOf(own), earlier: sideOf(before), differences, failsGate },
      ];
    }),
  );
}

function sideOf({ digest, stored: { workload, conditions } }: Snapshot, kernels: MeasuredKernel[] = []): Side {
  return { digest: digest.number, workload, conditions, kernels: kernels.map(({ label }) => label) };
}

/** The series that share no line with an earlier one of their program. */
export function uncomparedSeries(checked: MeasuredDigest[], { chronology, links, lines }: KernelHistory): Uncompared[] {
  const adopted = chronology.snapshots.filter((one) => !one.whyNotAdopted && !chronology.reused.has(one));
  const placeOf = ({ stored }: Snapshot): Place => ({ workload: stored.workload, gpu: stored.conditions.gpu });
  const goesOnIn = (digest: MeasuredDigest, snapshot: Snapshot): boolean =>
    snapshot.kernels.some((kernel) => {
      const line = lines.get(kernel);
      return line && appearancesAfter(line, snapshot).some((one) => one.snapshot.digest === digest);
    });
  return checked.flatMap((digest) => {
    const own = distinctBy(adopted.filter((one) => one.digest === digest).reverse(), ({ stored }) => stored.workload);
    const before = adopted.slice(
      0,
      adopted.findIndex((one) => one.digest === digest),
    );
    return own.reverse().flatMap((after): Uncompared[] => {
      const isNew = after.kernels.every((kernel) => lines.get(kernel)?.appearances[0].snapshot.digest === digest);
      const earlier =
        isNew &&
        before.findLast(
          (one) => mayMatch(placeOf(one), placeOf(after)) && links.areOneProgram(one, after) && !goesOnIn(digest, one),
        );
      if (!earlier) return [];
      const isAlike =
        earlier.stored.workload === after.stored.workload &&
        chronology.groups.some((group) => group.includes(earlier) && group.includes(after));
      // What is left has no kernel in common, which is for the totals to tell.
      if (isAlike && !links.isOtherWork(earlier, after)) return [];
      return [
        {
          reason: isAlike ? "input" : "conditions",
          label: null,
          own: sideOf(after),
          earlier: sideOf(earlier),
          differences: [],
          failsGate: false,
        },
      ];
    });
  });
}

/** New kernels or launches that take a real share of the time, where no total can say what they cost. */
export function uncomparedTotals(checked: MeasuredDigest[], totals: Totals[], { links }: KernelHistory): Uncompared[] {
  return totals.flatMap(({ snapshots: [own], after: earlier }): Uncompared[] => {
    if (!earlier || !checked.includes(own.digest)) return [];
    const pairs = allPairs(earlier, own, links);
    const { baseline: gone, candidate: fresh } = unpaired(pairs);
    const timeOf = (some: MeasuredKernel[]): number => totalNs(some) ?? 0;
    const isReal = (ns: number): boolean => 100 * ns >= OTHER_DAY_MARGIN * timeOf(own.kernels);
    const isContinued = own.digest.continues.includes(earlier.digest.path);
    if (!isReal(timeOf(fresh))) {
      const { kernels, ns } = launchedMore(pairs);
      const failsGate = isContinued && timeOf(own.kernels) > PLAIN_LOSS * (timeOf(own.kernels) - ns);
      const sides = { own: sideOf(own, kernels), earlier: sideOf(earlier) };
      return isReal(ns) ? [{ reason: "more-launches", label: null, ...sides, differences: [], failsGate }] : [];
    }
    // With none gone and no word from the author, the earlier capture may just have covered less.
    const isChange = gone.length > 0 || isContinued;
    // The launches of the kernels that both have suggest how long each capture ran.
    const length =
      (launchCount(own.kernels) - launchCount(fresh)) / (launchCount(earlier.kernels) - launchCount(gone)) || 1;
    const failsGate = isChange && timeOf(own.kernels) > PLAIN_LOSS * length * timeOf(earlier.kernels);
    return [
      {
        reason: "new-kernels",
        label: null,
        own: sideOf(own, fresh),
        earlier: sideOf(earlier, gone),
        differences: [],
        failsGate,
      },
    ];
  });
}
