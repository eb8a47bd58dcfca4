import type { Identity } from "../model/launch.js";
import { remember } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import type { Collector, Draft } from "./collector.js";
import { LIMITS } from "./limits.js";

const MOST_IN_ANY_ORDER = 500;

/** Gathers rows under their launch. A small file's launches all stay open, so a sorted sheet still reads right. */
export class OpenLaunches {
  private open: { group: string; id: number; draft: Draft }[] = [];
  /** For each group, one bit for each launch ID seen, in words of 32. */
  private readonly seen = new Map<string, Map<number, number>>();
  private count = 0;

  constructor(private readonly collector: Collector) {}

  /** `group` is what else tells launches apart: the process, or in a summary the whole identity. */
  find(group: string, id: number, identify: () => Identity): Draft {
    const words = remember(this.seen, group, () => new Map());
    if (this.seen.size > LIMITS.processes) throw new InputError(`over the limit of ${LIMITS.processes} processes`);
    const word = Math.floor(id / 32);
    const bits = words.get(word) ?? 0;
    if (bits & (1 << id)) {
      const found = this.open.find((launch) => launch.id === id && launch.group === group);
      if (found) return found.draft;
      throw new InputError(
        `launch ${id} appears again, far from its other rows. Sort the rows by ID, or give each run its own file.`,
      );
    }
    words.set(word, bits | (1 << id));
    if (++this.count > MOST_IN_ANY_ORDER) this.close();
    const draft = this.collector.begin(identify());
    this.open.push({ group, id, draft });
    return draft;
  }

  close(): void {
    for (const { draft } of this.open) this.collector.end(draft);
    this.open = [];
  }
}
