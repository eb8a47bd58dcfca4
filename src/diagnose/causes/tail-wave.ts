import { leavesSmsIdle } from "../classify.js";
import { dramTime, headroom } from "../gain.js";
import { activeShare, idleIn } from "../loads.js";
import type { MatrixSubject } from "../matrix/matrix-kernel.js";
import type { Detection, Rule } from "./rule.js";

export interface Evidence {
  waves: number;
  waveBlocks: number | null;
  tailBlocks: number | null;
  idlePercent: number;
  /** The blocks compute the tiles of a product, and a persistent one loops over several. */
  tiles?: true;
  persistent?: boolean;
}

/** Every kernel's SMs idle a little while it starts and drains. The planted set's smallest tail loses just more. */
const LEAST_IDLE = 0.15;
/** Smaller tiles are slower and have a tail of their own, so this part of the idle time is won. Fitted on the tensor sets. */
const WON = 0.6;

/** A last, partial wave takes about as long as a full one while most SMs sit idle. */
export const tailWave: Rule<"tail-wave", Evidence> = {
  id: "tail-wave",
  lineless: true,
  explains: ["memory-wait", "unused-gpu"],
  ofTheCall: true,
  perKernel: true,
  canCheck: ({ residency, metrics }) => residency.waves !== null && activeShare(metrics) !== undefined,
  find({ metrics, residency }) {
    const { waves, blocks, sms, blocksPerSm } = residency;
    const active = activeShare(metrics);
    if (waves === null || waves <= 1 || active === undefined) return null;
    const lost = Math.min(idleIn(waves), 1 - active);
    if (lost < LEAST_IDLE) return null;
    const waveBlocks = sms && blocksPerSm ? sms * blocksPerSm : null;
    const tailBlocks = waveBlocks && blocks ? blocks % waveBlocks : null;
    // A last wave with blocks for every SM leaves none idle, so the idling has another reason.
    if (tailBlocks !== null && sms !== null && tailBlocks >= sms) return null;
    return {
      gain: Math.min(lost, headroom(metrics.dram, metrics.l2)),
      evidence: { waves, waveBlocks, tailBlocks, idlePercent: 100 * (1 - active) },
    };
  },
};

/** The last round of tiles leaves most SMs idle. A persistent kernel hides its tiles, so only the idling shows it. */
export function lastTiles(subject: MatrixSubject): Detection<Evidence> | null {
  const { metrics, residency, matrix } = subject;
  const { blocks, sms, waves, blocksPerSm } = residency;
  const active = activeShare(metrics);
  if (!blocks || !sms || !waves || active === undefined || leavesSmsIdle(residency)) return null;
  const isPersistent = blocks <= sms;
  const byShape = Math.max(idleIn(blocks / sms), waves > 1 ? idleIn(waves) : 0);
  const lost = Math.min(isPersistent ? Number(!matrix.softmax) : byShape, 1 - active - subject.rampShare);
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
