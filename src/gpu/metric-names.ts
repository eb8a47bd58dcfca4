import { groupBy } from "../support/collections.js";
import { fold } from "../support/text.js";
import { METRIC_IDS, METRICS, type MetricId } from "./metrics.js";

export interface KnownName {
  id: MetricId;
  /** The ncu name that the spelling stands for. */
  name: string;
}

const known = METRIC_IDS.flatMap((id) => {
  const { names, labels } = METRICS[id];
  return [...names, ...labels].map((spelling, at) => ({ id, name: names[at] ?? nameOf(id), spelling }));
});
// Folding them one by one would be a thirtieth of a small report's time.
const folded = fold(known.map(({ spelling }) => spelling).join("|"))
  .split("|")
  .values();
const bySpelling: Map<unknown, KnownName[]> = groupBy(known, () => folded.next().value);

export function nameOf(id: MetricId): string {
  return METRICS[id].names[0] ?? id;
}

/** The metrics that go by this name or label. `Memory Throughput` is two, told apart by unit. */
export function knownAs(spelling: string): KnownName[] {
  return bySpelling.get(fold(spelling)) ?? [];
}
