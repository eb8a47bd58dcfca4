import type { Identity } from "../model/launch.js";
import { InputError } from "../support/errors.js";
import { detached, interned } from "../support/text.js";
import type { Collector, Draft } from "./collector.js";
import { LIMITS } from "./limits.js";

interface Group {
  open: Map<number, Draft>;
  /** One bit for each launch ID seen, in words of 32. */
  seen: Map<number, number>;
}

/**
 * Gathers rows under their launch. Launches stay open, so that a sorted sheet reads right. Only when `patience` of
 * them have come without a return to an earlier one is each taken to be whole, which keeps memory flat.
 */
export class OpenLaunches {
  private readonly groups = new Map<string, Group>();
  private open: Draft[] = [];
  private count = 0;
  private isScattered = false;

  constructor(
    private readonly collector: Collector,
    private readonly patience: number,
  ) {}

  /** `name` is what else tells launches apart: the process, or in a summary, which has no IDs, the whole identity. */
  find(name: string, id: number | null, identify: () => Identity): Draft {
    const { open, seen } = this.groups.get(name) ?? this.addGroup(name);
    const key = id ?? 0;
    const word = Math.floor(key / 32);
    const bits = seen.get(word) ?? 0;
    if (bits & (1 << key)) {
      const found = open.get(key);
      this.isScattered = true;
      if (found) return found;
      throw new InputError(
        `launch ${key} appears again, far from its other rows. Sort the rows by ID, or give each run its own file.`,
      );
    }
    seen.set(word, bits | (1 << key));
    const identity = identify();
    const stays = ++this.count <= this.patience || this.isScattered;
    if (!stays) this.close();
    const draft = this.collector.begin(identity, id ?? undefined);
    if (stays) {
      // The name is a slice, which would keep its whole chunk of the file in memory.
      identity.name = interned(identity.name);
      open.set(key, draft);
    }
    this.open.push(draft);
    return draft;
  }

  close(): void {
    if (this.open.length > 1) for (const { open } of this.groups.values()) open.clear();
    for (const draft of this.open) this.collector.end(draft);
    this.open = [];
  }

  private addGroup(name: string): Group {
    if (this.groups.size >= LIMITS.processes) throw new InputError(`over the limit of ${LIMITS.processes} processes`);
    const group = { open: new Map(), seen: new Map() };
    this.groups.set(detached(name), group);
    return group;
  }
}
