import type { Launch } from "../model/launch.js";

// Four numbers for each launch, side by side in one array. Its kernel and its NVTX range share one.
const [POSITION, KERNEL, LANE, NS, WIDTH] = [0, 1, 2, 3, 4];
const KERNELS = 2 ** 24;

/** The launches as they ran. `before` is the kernel just before in the same stream, or -1. */
export interface Sequence {
  kernels: Int32Array;
  before: Int32Array;
  rangeAt(place: number): number;
  nsAt(place: number): number;
}

/** A stream of one GPU, in one process of one table. */
interface Lane {
  table: number;
  process: string;
  device: string;
  stream: string;
}

/** Remembers where each launch stood, since a file's rows may have been sorted by anything. */
export class LaunchOrder {
  private entries = new Float64Array(64 * WIDTH);
  private size = 0;
  private isSorted = true;
  private hasStarts = true;
  private readonly lanes: Lane[] = [];
  private readonly laneNumbers = new Map<string, number>();
  private lastLane = -1;

  /** `kernel` and `range` are any numbers that the caller knows them by. */
  add(launch: Launch, kernel: number, range: number, ns: number): void {
    const at = this.size++ * WIDTH;
    if (at === this.entries.length) {
      const grown = new Float64Array(at * 2);
      grown.set(this.entries);
      this.entries = grown;
    }
    const { entries } = this;
    entries[at + POSITION] = launch.position;
    entries[at + KERNEL] = range * KERNELS + kernel;
    // An odd number marks a row of a summary, which does not say what ran next to it.
    entries[at + LANE] = this.laneOf(launch) * 2 + Number(launch.identity.count > 1);
    entries[at + NS] = ns;
    this.hasStarts &&= launch.hasStart;
    this.isSorted &&= at === 0 || this.compare(at - WIDTH, at) <= 0;
  }

  sequence(): Sequence {
    const [places, kernels, before] = [this.inOrder(), new Int32Array(this.size), new Int32Array(this.size)];
    const latest = new Map<string, number>();
    places.forEach((at, place) => {
      const { process } = this.laneAt(at);
      const [earlier, lane] = [latest.get(process), this.field(at, LANE)];
      const follows = earlier !== undefined && lane % 2 === 0 && this.field(earlier, LANE) === lane;
      kernels[place] = this.field(at, KERNEL) % KERNELS;
      before[place] = follows ? this.field(earlier, KERNEL) % KERNELS : -1;
      latest.set(process, at);
    });
    return {
      kernels,
      before,
      rangeAt: (place) => Math.floor(this.field(places[place] as number, KERNEL) / KERNELS),
      nsAt: (place) => this.field(places[place] as number, NS),
    };
  }

  /** The time in which any kernel ran. Null unless a trace has several streams, which may overlap. */
  busyNs(): number | null {
    if (!this.hasStarts || this.lanes.length < 2 || this.lanes.some(({ table }) => table !== this.lanes[0]?.table))
      return null;
    let [busy, end] = [0, Number.NEGATIVE_INFINITY];
    for (const at of this.inOrder()) {
      const start = this.field(at, POSITION);
      const ownEnd = start + this.field(at, NS);
      busy += Math.max(0, ownEnd - Math.max(start, end));
      end = Math.max(end, ownEnd);
    }
    return busy;
  }

  private inOrder(): Uint32Array {
    const places = new Uint32Array(this.size).map((_, index) => index * WIDTH);
    return this.isSorted ? places : places.sort((a, b) => this.compare(a, b) || a - b);
  }

  private compare(a: number, b: number): number {
    return this.laneAt(a).table - this.laneAt(b).table || this.field(a, POSITION) - this.field(b, POSITION);
  }

  private field(at: number, field: number): number {
    return this.entries[at + field] as number;
  }

  private laneAt(at: number): Lane {
    return this.lanes[this.field(at, LANE) >> 1] as Lane;
  }

  private laneOf({ table, identity: { process, device, stream } }: Launch): number {
    const last = this.lanes[this.lastLane];
    if (last?.table === table && last.process === process && last.device === device && last.stream === stream)
      return this.lastLane;
    const key = [table, process, device, stream].join("\n");
    this.lastLane = this.laneNumbers.get(key) ?? this.lanes.push({ table, process, device, stream }) - 1;
    this.laneNumbers.set(key, this.lastLane);
    return this.lastLane;
  }
}
