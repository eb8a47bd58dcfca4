import { gainLeaving, load } from "../gain.js";
import { costOf, total, type Weight } from "../source/listing.js";
import { isIndexedConstant } from "../source/sass.js";
import type { Rule } from "./rule.js";

export interface Evidence {
  percent: number;
}

/** Reading its parameters keeps the cache of a very short kernel up to half busy. */
const LEAST_PERCENT = 55;
/** A read that every thread shares takes the cache one turn, so it cannot be far busier than the schedulers. */
const LEAST_LEAD = 2.5;
const LEAST_SAMPLES = 0.4;
/** From shared memory, scattered reads take about this part of the time. */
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
    const { metrics, listing } = subject;
    const { constantCache: percent = 0, issue = 0 } = metrics;
    const sampled = listing?.samples ? total(listing.sites, indexed) / listing.samples : undefined;
    const isShown =
      sampled === undefined
        ? percent >= LEAST_PERCENT
        : sampled >= LEAST_SAMPLES || (sampled > 0 && percent >= LEAST_PERCENT);
    if (!isShown || percent < LEAST_LEAD * issue) return null;
    return { gain: gainLeaving(subject, { others: [KEPT * load(percent)] }), evidence: { percent }, weight: indexed };
  },
};
