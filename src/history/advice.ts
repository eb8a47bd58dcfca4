// The recommendations of all digests, each listed once.
import { isFusion } from "../diagnose/fusion.js";
import { identify } from "../identity/identify.js";
import { totalNs } from "../model/kernel.js";
import { distinctBy, groupBy, type NonEmpty, rankBy } from "../support/collections.js";
import { type Fate, fateOf, isReported } from "./advice-fate.js";
import type { OwnChange } from "./chronology.js";
import { type Source, sourceOf } from "./course.js";
import type { KernelHistory } from "./kernel-tracks.js";
import { appearancesAfter } from "./lines.js";
import { type Appearance, kernelsAt, namesIn, soleKernel } from "./snapshot.js";

export interface Advice extends Source, Fate {
  /** A cause to remove, or a kind of fusion. */
  id: string;
  kernels: string[];
  origin: string;
  evidence: Record<string, string | boolean>;
  workload: string;
  /** Estimates in percent: of these kernels' time, and of all profiled time. */
  predictedGain: number | null;
  saving: number | null;
  /** The estimates are bounds. */
  atMost: boolean;
}

type Given = Appearance & Pick<Advice, "id" | "predictedGain" | "saving">;

const keyOf = (given: Given): string => [given.id, ...namesIn(given).sort()].join("\n");

/** An A/B recommends only what is left to do, though it reports what its baseline's cause predicted. */
function reportedIn({ before, after, step }: OwnChange): Given[] {
  const { cause, totalNs: ns = 0 } = soleKernel(before) ?? {};
  if (!cause?.gain || !isReported(cause.id, before, after, step)) return [];
  const share = ns / (totalNs(before.snapshot.kernels) ?? ns);
  return [{ ...before, id: cause.id, predictedGain: 100 * cause.gain, saving: 100 * cause.gain * share }];
}

/** One list for each program, since two may have a kernel of one name. */
function byProgram(given: Given[], { links }: KernelHistory): NonEmpty<Given>[] {
  const programs: NonEmpty<Given>[] = [];
  for (const one of distinctBy(given, ({ snapshot }) => snapshot).reverse()) {
    const same = programs.find((later) => links.areOneProgram(one.snapshot, (later.at(-1) ?? later[0]).snapshot));
    if (same) same.push(one);
    else programs.push([one]);
  }
  return programs;
}

/** Advice that several digests gave is listed once, with the latest estimate. The largest share of its digest's time comes first. */
export function adviceOf(known: KernelHistory, isWanted: (appearance: Appearance) => boolean): Advice[] {
  const { snapshots, reused, ownChanges } = known.chronology;
  const changes = [...ownChanges.values()].flat();
  const changesOf = groupBy(
    changes.flatMap((change) => namesIn(change.before).map((name) => ({ name, change }))),
    ({ name }) => name,
  );
  const recommended = snapshots
    .filter((snapshot) => !snapshot.whyNotAdopted && !reused.has(snapshot))
    .flatMap((snapshot) =>
      snapshot.stored.advice.map(({ id, gain, saving, kernels }): Given => {
        return { id, predictedGain: gain, saving, snapshot, kernels: kernelsAt(snapshot, kernels) };
      }),
    );
  const withFate = (given: Given): Advice => {
    const { id, predictedGain, saving, snapshot, kernels } = given;
    const name = kernels[0]?.name ?? "";
    const cause = isFusion(id) ? null : soleKernel(given)?.cause;
    return {
      ...sourceOf(snapshot.digest, snapshot.stored),
      ...{ id, predictedGain, saving, workload: snapshot.stored.workload },
      kernels: kernels.map(({ label }) => label),
      origin: identify(name).origin,
      evidence: cause?.evidence ?? {},
      atMost: cause?.atMost ?? id === "library-call",
      ...fateOf(id, given, changesOf.get(name)?.map(({ change }) => change) ?? [], known),
    };
  };
  const repeats = [...groupBy(recommended.filter(isWanted), keyOf).values()].flatMap((same) => byProgram(same, known));
  const listed = repeats.flatMap((newestFirst) => {
    // Advice that the next digest gave again was not settled in between, unless the cause went and came back.
    const settled = newestFirst.filter(({ snapshot, kernels: [kernel] }, at) => {
      const [line, again] = [kernel && known.lines.get(kernel), newestFirst[at - 1]?.snapshot];
      return !again || !line || appearancesAfter(line, snapshot)[0]?.snapshot !== again;
    });
    const stands = !newestFirst[0].snapshot.digest.isSuperseded;
    const fates = settled.map(withFate).filter(({ state }, at) => state === "tried" || (at === 0 && stands));
    return distinctBy(fates, ({ state, outcome }) => `${state} ${outcome?.page}`);
  });
  const tryOf = ({ kernels, outcome }: Advice): string => `${kernels} ${outcome?.page}`;
  const adviceOn = ({ id, kernels }: Advice): string => `${kernels} ${id}`;
  const credited = new Set(
    listed.filter(({ state }) => state === "tried").flatMap((one) => [tryOf(one), adviceOn(one)]),
  );
  const reported = changes.flatMap((change) =>
    reportedIn(change)
      .filter(isWanted)
      // The baseline's runs may be an earlier digest's, which did not say this.
      .map((given) => ({ ...withFate(given), ...sourceOf(change.after.snapshot.digest, given.snapshot.stored) })),
  );
  const uncredited = distinctBy(reported, adviceOn).filter(
    (one) => !credited.has(tryOf(one)) && !credited.has(adviceOn(one)),
  );
  return rankBy([...listed, ...uncredited], ({ saving }) => saving);
}
