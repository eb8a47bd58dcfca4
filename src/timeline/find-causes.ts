import type { StepCause } from "../model/timeline.js";
import { rankBy } from "../support/collections.js";
import { type Beat, isGpu, totalNs } from "./beat.js";
import { allocation } from "./causes/allocation.js";
import { communication } from "./causes/communication.js";
import { copies } from "./causes/copies.js";
import { hostSync } from "./causes/host-sync.js";
import { hostWork } from "./causes/host-work.js";
import { lateRank, withLateRanks } from "./causes/late-rank.js";
import { launchOverhead } from "./causes/launch-overhead.js";
import { pageFaults } from "./causes/page-faults.js";
import { type Cause, LEAST_GAIN, type Scene } from "./remedy.js";
import { replay } from "./replay.js";

/** Where two remedies fill the same idle time, or one opens the way for the other, the earlier is nearer its root, or the simpler change. */
const CAUSES: Cause[] = [lateRank, pageFaults, allocation, hostWork, communication, copies, hostSync, launchOverhead];
/** The earlier goes first if it gives this much of the other's gain. */
const NEARLY = 0.5;

/** The causes, each with its gain once those before it are removed, and the beats without them all. */
export function findCauses(given: Omit<Scene, "gainOf">, stepNs: number): { causes: StepCause[]; beats: Beat[] } {
  const whole = replay(given.beats);
  // Where the replay mistakes what the host waited for, a step still cannot get shorter than the GPU's work in it.
  const leftOf = (beats: Beat[]): number =>
    Math.max(replay(beats) / whole, Math.min(totalNs(beats.filter(isGpu)) / (given.steps * stepNs), 1));
  const sceneOf = (beats: Beat[]): Scene => {
    const left = leftOf(beats);
    return { ...given, beats, gainOf: (edited) => left - leftOf(edited) };
  };
  const causes: StepCause[] = [];
  const open = new Set(CAUSES);
  for (let scene = sceneOf(withLateRanks(given)); ; ) {
    const { gainOf } = scene;
    const found = [...open].flatMap((cause) => {
      const remedy = cause(scene);
      const gain = remedy ? gainOf(remedy.beats) : 0;
      return remedy && gain >= LEAST_GAIN ? { cause, remedy, gain } : [];
    });
    const [best] = rankBy(found, ({ gain }) => gain);
    if (!best) return { causes, beats: scene.beats };
    const goesFirst = ({ remedy, gain }: typeof best): boolean => {
      const both = gain >= NEARLY * best.gain && (best.cause(sceneOf(remedy.beats)) ?? remedy);
      return both && Math.abs(gainOf(both.beats) - best.gain - gain) > gain / 2;
    };
    const { cause, remedy, gain } = found.find((other) => other === best || goesFirst(other)) ?? best;
    const { isBound = false, ...evidence } = remedy.evidence();
    causes.push({ ...evidence, gain, savedNs: Math.round(gain * stepNs), isBound });
    open.delete(cause);
    scene = sceneOf(remedy.beats);
  }
}
