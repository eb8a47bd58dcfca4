import { METRICS, type MetricId } from "../gpu/metrics.js";
import { LIMITS } from "../input/limits.js";
import type { Identity, Launch, MetricSlot } from "../model/launch.js";
import type { Notice } from "../model/notice.js";
import type { RangeTime } from "../model/run.js";
import { InputError } from "../support/errors.js";
import { KernelTally, type Timing } from "./kernel-tally.js";

const MOST_RANGES = 2000;

function sameShape(a: number[] | null, b: number[] | null): boolean {
  return a === b || (a?.length === b?.length && a?.every((size, at) => size === b?.[at]) === true);
}

/** Sorts one capture's launches into kernels and NVTX ranges as they stream past. */
export class RunTally {
  readonly kernels: KernelTally[] = [];
  readonly ranges = new Map<string, RangeTime>();
  readonly processes = new Set<string>();
  readonly devices = new Set<string>();
  /** Differs between runs, and is the same for one run exported twice. */
  fingerprint = 0;
  private readonly byKey = new Map<string, KernelTally>();
  private readonly firstGpu = new Map<string, string>();
  private readonly slots = new Map<MetricId, number[]>();
  private knownSlots = 0;
  private nameCharacters = 0;
  private last: { tally: KernelTally; launch: Launch; next: KernelTally | undefined } | undefined;
  private readonly usualNext = new Map<KernelTally, KernelTally>();
  private fewestPrinted = Number.POSITIVE_INFINITY;
  private readonly counts = { failed: 0, untimed: 0, roundedToZero: 0, derived: 0, timed: 0 };

  constructor(private readonly metrics: MetricSlot[]) {}

  add(launch: Launch): void {
    const { identity } = launch;
    const tally = this.tallyFor(launch);
    const timing = this.timing(launch);
    tally.add(launch, timing);
    if (!launch.failed) this.addToRange(identity, timing.ns ?? 0);
    this.addToFingerprint(launch);

    const before = this.last?.launch.identity;
    if (before?.process !== identity.process || before.device !== identity.device) {
      this.processes.add(identity.process);
      this.devices.add(identity.device);
    } else if (this.last && before.stream === identity.stream && identity.count === 1) {
      const { followers } = this.last.tally;
      if (followers.size < 16 || followers.has(tally)) followers.set(tally, (followers.get(tally) ?? 0) + 1);
      this.usualNext.set(this.last.tally, tally);
    }
    if (this.last) this.fewestPrinted = Math.min(this.fewestPrinted, this.last.launch.printed);
    this.last = { tally, launch, next: this.usualNext.get(tally) };
  }

  notices(): Notice[] {
    const { failed, untimed, roundedToZero, derived, timed } = this.counts;
    const last = this.last?.launch;
    const notices: Notice[] = [];
    if (failed > 0) notices.push({ id: "failed-launches", count: failed });
    if (untimed > 0 && timed > 0) notices.push({ id: "untimed-launches", count: untimed });
    if (roundedToZero > 0) notices.push({ id: "rounded-to-zero", count: roundedToZero });
    if (derived > 0) notices.push({ id: "derived-duration" });
    if (last && !last.failed && last.printed < this.fewestPrinted && Number.isFinite(this.fewestPrinted)) {
      notices.push({ id: "short-last-launch" });
    }
    return notices;
  }

  private value(launch: Launch, id: MetricId): number | undefined {
    if (this.knownSlots !== this.metrics.length) this.slots.clear();
    this.knownSlots = this.metrics.length;
    let slots = this.slots.get(id);
    if (!slots) {
      slots = METRICS[id].names
        .map((name) => this.metrics.findIndex((metric) => metric.name === name))
        .filter((slot) => slot >= 0);
      this.slots.set(id, slots);
    }
    for (const slot of slots) if (launch.values[slot] !== undefined) return launch.values[slot];
    return undefined;
  }

  private timing(launch: Launch): Timing {
    const { count } = launch.identity;
    const summed = this.value(launch, "summedDuration");
    const printed = summed === undefined ? this.value(launch, "duration") : summed / count;
    // No launch takes no time: a zero is a duration below the last printed digit.
    let ns = printed || undefined;
    if (ns === undefined) {
      const [cycles, clock] = [this.value(launch, "cycles"), this.value(launch, "clock")];
      if (cycles && clock) ns = (cycles / clock) * 1e9;
    }
    const { counts } = this;
    if (launch.failed) counts.failed += count;
    else if (ns === undefined) counts[printed === 0 ? "roundedToZero" : "untimed"] += count;
    else counts.timed += count;
    if (ns !== undefined && !printed && !launch.failed) counts.derived += count;
    if (count === 1) return { ns, shortest: ns, longest: ns };
    return { ns, shortest: this.value(launch, "shortest"), longest: this.value(launch, "longest") };
  }

  private tallyFor(launch: Launch): KernelTally {
    const { identity } = launch;
    const { name, grid, block, cc, gpu } = identity;
    // Programs loop, and building a key from a long C++ name is the slow part.
    const expected = this.last?.next;
    const usual = expected?.identity;
    if (
      expected &&
      usual?.name === name &&
      grid &&
      sameShape(usual.grid, grid) &&
      sameShape(usual.block, block) &&
      usual.cc === cc &&
      usual.gpu === gpu
    ) {
      return expected;
    }
    // Only a second model of GPU enters the key, so that forms with and without its name pair up.
    if (!this.firstGpu.has(cc)) this.firstGpu.set(cc, gpu);
    const shape = [grid ?? this.value(launch, "blocks"), block ?? this.value(launch, "threads")];
    const key = [name, ...shape, cc, this.firstGpu.get(cc) === gpu ? "" : gpu].join("\n");
    return this.byKey.get(key) ?? this.addKernel(key, identity);
  }

  private addKernel(key: string, identity: Identity): KernelTally {
    this.nameCharacters += identity.name.length;
    if (identity.name.length > LIMITS.kernelNameLength) {
      throw new InputError(`a kernel name is over the limit of ${LIMITS.kernelNameLength} characters`);
    }
    if (this.kernels.length >= LIMITS.kernels || this.nameCharacters > LIMITS.allKernelNames) {
      throw new InputError(
        `over the limit of ${LIMITS.kernels} different kernels, or ${LIMITS.allKernelNames} characters of names; profile fewer with --kernel-name`,
      );
    }
    // A copy, because a slice would keep its whole chunk of the file in memory.
    const tally = new KernelTally(key, structuredClone(identity));
    this.byKey.set(key, tally);
    this.kernels.push(tally);
    return tally;
  }

  private addToRange({ range, count }: Identity, ns: number): void {
    const name = this.ranges.size < MOST_RANGES || range === "" || this.ranges.has(range) ? range : "(further ranges)";
    const entry = this.ranges.get(name) ?? { name, launches: 0, totalNs: 0 };
    if (entry.launches === 0) this.ranges.set(name, entry);
    entry.launches += count;
    entry.totalNs += ns * count;
  }

  /** Cycle counts are exact in every form, where durations are rounded in some. */
  private addToFingerprint(launch: Launch): void {
    let figure = this.value(launch, "cycles") ?? 0;
    if (figure === 0) for (const value of launch.values) figure += (value ?? 0) * 1000;
    this.fingerprint = (this.fingerprint * 8191 + (Math.round(figure) % 1e11)) % 999_999_999_989;
  }
}
