import { gainLeaving } from "../gain.js";
import { REAL_SHARE } from "../levels.js";
import { activeShare, idleIn } from "../loads.js";
import type { Subject } from "../subject.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  /** It is the warps of a block that end at different times, and not the blocks. */
  betweenWarps: boolean;
  /** Of the time, for the average SM. */
  idlePercent: number | undefined;
  achieved: number | undefined;
  theoretical: number | null;
}

/**
 * Shorter blocks (swiglu) are held back by their launch, and a grid of fewer waves (embedding_bag) by its size. Both
 * lower the occupancy too. With a quarter more of it allowed, queues at an atomic (one_sum) get the cause.
 */
const RAGGED = { blockNs: 10_000, waves: 2, occupied: 0.6 };

/** The idle share that equal blocks would leave anyway, in a last or only wave. */
function idleByShape({ residency: { blocks, sms, blocksPerSm } }: Subject): number | undefined {
  if (!blocks || !sms || !blocksPerSm) return undefined;
  const wave = sms * blocksPerSm;
  return Math.max(idleIn(blocks / sms), blocks > wave && blocks % wave < sms ? idleIn(blocks / wave) : 0);
}

/** Some blocks or warps have far more to do than others, and the GPU waits for them. */
export const imbalance: Rule<"imbalance", Evidence> = {
  id: "imbalance",
  ownOnly: true,
  explains: ["memory-wait", "barrier-wait", "few-warps"],
  canCheck: (subject) => activeShare(subject.metrics) !== undefined && idleByShape(subject) !== undefined,
  find(subject) {
    const { metrics, residency, meanNs: ns } = subject;
    const [active, expected] = [activeShare(metrics), idleByShape(subject)];
    const { waves, occupancy: theoretical } = residency;
    if (active === undefined || !ns || expected === undefined || !waves) return null;
    const isUneven = 1 - active - expected - subject.rampShare >= REAL_SHARE;
    const occupied = (metrics.achievedOccupancy ?? 100) / (theoretical ?? 100);
    const isRagged = waves >= RAGGED.waves && ns / waves >= RAGGED.blockNs && occupied <= RAGGED.occupied;
    if (!isUneven && !isRagged) return null;
    return {
      gain: gainLeaving(subject, { others: [isUneven ? active : active * occupied], regrids: true }),
      evidence: {
        betweenWarps: !isUneven,
        idlePercent: isUneven ? 100 * (1 - active) : undefined,
        achieved: metrics.achievedOccupancy,
        theoretical,
      },
      // The loop that runs longest is the one to split.
      weight: ({ executed }) => executed,
    };
  },
};
