import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { gainLeaving, load } from "../gain.js";
import { MOST } from "../levels.js";
import { queuedFor } from "../signs/memory-wait.js";
import { costIf } from "../source/listing.js";
import { stallShare } from "../stalls.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  bytes?: number;
  /** Bytes per second. */
  rate?: number;
  /** For each instruction, where that is the only evidence. */
  waitCycles?: number | undefined;
}

/** Assumed, in bytes per ns: a hundredth of what the labelled kernels move, which leaves room for slow links. */
const LEAST_RATE = 0.5;
/** PCIe moves 51 GB/s in the labelled kernels, about a fiftieth of DRAM's rate, so fewer bytes cost little. */
const LEAST_SHARE = 0.02;

/** Pinned or managed memory that stays on the host is read across PCIe, at a small part of DRAM's speed. */
export const hostMemory: Rule<"host-memory", Evidence> = {
  id: "host-memory",
  explains: ["memory-wait", "barrier-wait"],
  ofTheCall: true,
  canCheck: ({ metrics, class: kernelClass }) =>
    metrics.hostSectors !== undefined || kernelClass.match(/compute|memory|balanced/) !== null,
  find(subject) {
    const { metrics, chip, meanNs: ns, dramBytes: inDram } = subject;
    if (chip.integrated) return null;
    const [queued, weight] = [queuedFor("host", subject, {}), costIf("globalAccess")];
    if (queued) return { ...queued, weight };
    const bytes = (metrics.hostSectors ?? 0) * SECTOR_BYTES;
    if (!ns || inDram === undefined) return null;
    const waiting = stallShare(metrics, "memory", "queue", "drain", "mio", "short") ?? 1;
    if (bytes / ns < LEAST_RATE || bytes < LEAST_SHARE * inDram || waiting < MOST) return null;
    const peak = subject.rates.peakBytesPerSecond;
    const rate = (bytes / ns) * 1e9;
    return {
      gain: gainLeaving(subject, { others: [peak ? load((metrics.dram ?? 0) + (100 * rate) / peak) : undefined] }),
      evidence: { bytes, rate },
      weight,
    };
  },
};
