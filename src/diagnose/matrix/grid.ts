// A tensor-core kernel fills an SM with one block, so what counts is how evenly the tiles cover the SMs.

import type { Detection } from "../causes/rule.js";
import { type Evidence as GridEvidence, gridEvidence } from "../causes/small-grid.js";
import type { Evidence as TailEvidence } from "../causes/tail-wave.js";
import { leavesSmsIdle } from "../classify.js";
import { dramTime, load, rampShare } from "../gain.js";
import { activeShare, idleIn } from "../loads.js";
import type { MatrixSubject } from "./matrix-kernel.js";

/** Smaller tiles are slower and have a tail of their own, so this part of the idle time is won. Fitted on the tensor sets. */
const WON = 0.6;

/** Its output has fewer tiles than the GPU has SMs. */
export function fewTiles(subject: MatrixSubject): Detection<GridEvidence> | null {
  const { metrics, residency, matrix } = subject;
  const { blocks, sms } = residency;
  if (!blocks || !sms || !leavesSmsIdle(residency)) return null;
  const ramp = rampShare(subject);
  // Adding up the parts takes a second launch, or as long.
  const time = Math.max(((1 - ramp) * blocks) / sms, dramTime(metrics), load(metrics.l2 ?? 0)) + 2 * ramp;
  return {
    gain: Math.max(0, 1 - time),
    evidence: { ...gridEvidence(residency), split: matrix.softmax ? "keys" : "depth" },
    atMost: true,
  };
}

/** The last round of tiles leaves most SMs idle. A persistent kernel hides its tiles, so only the idling shows it. */
export function lastTiles(subject: MatrixSubject): Detection<TailEvidence> | null {
  const { metrics, residency, matrix } = subject;
  const { blocks, sms, waves, blocksPerSm } = residency;
  const active = activeShare(metrics);
  if (!blocks || !sms || !waves || active === undefined || leavesSmsIdle(residency)) return null;
  const isPersistent = blocks <= sms;
  const expected = isPersistent
    ? Number(!matrix.softmax)
    : Math.max(idleIn(blocks / sms), waves > 1 ? idleIn(waves) : 0);
  const lost = Math.min(expected, 1 - active - rampShare(subject));
  const waveBlocks = sms * (waves > 1 ? (blocksPerSm ?? 1) : 1);
  if (lost <= 0) return null;
  return {
    gain: Math.max(0, 1 - Math.max(1 - WON * lost, dramTime(metrics))),
    evidence: {
      waves,
      waveBlocks,
      tailBlocks: isPersistent ? null : blocks % waveBlocks,
      idlePercent: 100 * (1 - active),
      tiles: true,
      persistent: isPersistent,
    },
  };
}
