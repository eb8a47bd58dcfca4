import { gainLeaving, load } from "../gain.js";
import { REPEATS } from "../levels.js";
import { costOf, total, type Weight } from "../source/listing.js";
import { isIndexedConstant } from "../source/sass.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  percent: number;
}

/** From shared memory, scattered reads take this part of the time. Fitted on crc32_packets and peptide_scan. */
const KEPT = 0.08;

const indexed: Weight = (site) => (isIndexedConstant(site.sass) ? costOf(site) : 0);

/** Constant memory serves one address at a time, so a table that threads index differently is read up to 32 times. */
export const constantCache: Rule<"constant-cache", Evidence> = {
  id: "constant-cache",
  fillsSm: true,
  ownOnly: true,
  explains: ["memory-wait", "barrier-wait", "busy-unit"],
  canCheck: ({ metrics }) => metrics.constantCache !== undefined,
  find(subject) {
    const { metrics, listing, thresholds } = subject;
    const { constantCache: percent = 0, issue = 0 } = metrics;
    // Parameters keep a short kernel's cache up to half busy, and a read that a warp shares takes one turn (conv_2).
    if (percent < Math.max(thresholds.low, REPEATS * issue)) return null;
    if (listing && total(listing.sites, indexed) === 0) return null;
    return { gain: gainLeaving(subject, { others: [KEPT * load(percent)] }), evidence: { percent }, weight: indexed };
  },
};
