import { fold } from "../support/text.js";
import { METRIC_IDS, METRICS, type MetricId } from "./metrics.js";

export interface KnownName {
  id: MetricId;
  /** The ncu name that the spelling stands for. */
  name: string;
}

const bySpelling = new Map<string, KnownName[]>();
for (const id of METRIC_IDS) {
  const { names, labels } = METRICS[id];
  for (const spelling of [...names, ...labels]) {
    const name = names.includes(spelling) ? spelling : nameOf(id);
    const key = fold(spelling);
    bySpelling.set(key, [...(bySpelling.get(key) ?? []), { id, name }]);
  }
}

export function nameOf(id: MetricId): string {
  return METRICS[id].names[0] ?? id;
}

/** The metrics that go by this name or label. `Memory Throughput` is two, told apart by unit. */
export function knownAs(spelling: string): KnownName[] {
  return bySpelling.get(fold(spelling)) ?? [];
}
