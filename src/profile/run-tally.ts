import { METRICS, type MetricId } from "../gpu/metrics.js";
import { wholeOf } from "../identity/identify.js";
import { LIMITS } from "../input/limits.js";
import type { Identity, Launch, MetricSlot } from "../model/launch.js";
import type { GpuTime, Notice } from "../model/notice.js";
import type { RangeTime } from "../model/run.js";
import type { Setting } from "../model/setting.js";
import { distinct, present, remember, sum } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { detached, interned, naturalOrder } from "../support/text.js";
import { KernelTally, type Timing, type Variation } from "./kernel-tally.js";
import { LaunchOrder } from "./launch-order.js";
import { MeasurePool } from "./measures.js";
import { isSameSize, OPERATION_METRICS, operationsOf } from "./problem-size.js";
import { settingIn } from "./range-setting.js";
import { keyWith, MOST_IN_SETTINGS, type Workload, workloadOf } from "./workload.js";

const NO_BREAK_SPACE = "\u00a0";
const MOST_RANGES = 2000;
/** The launches of any further variation join the last. */
const MOST_VARIATIONS = 64;
const MOST_EXPECTED = 6;
const MOST_GPUS_SHOWN = 16;
// Start times are rounded, which can look like a little overlap.
const LEAST_OVERLAP = 1.02;

function sameShape(a: number[] | null, b: number[] | null): boolean {
  return a === b || (a?.length === b?.length && a?.every((size, at) => size === b?.[at]) === true);
}

function isLike(a: Variation, b: Variation): boolean {
  return a.registers === b.registers && a.sharedBytes === b.sharedBytes && isSameSize(a.operations, b.operations);
}

/** Sorts one capture's launches into kernels and NVTX ranges as they stream past. */
export class RunTally {
  readonly processes = new Set<string>();
  readonly devices = new Map<string, GpuTime>();
  /** Differs between runs, and is the same for one run exported twice. */
  fingerprint = 0;
  private readonly ranges: RangeTime[] = [];
  private readonly rangeNumbers = new Map<string, number>();
  private readonly kernels: KernelTally[] = [];
  private readonly order = new LaunchOrder();
  private readonly byKey = new Map<string, KernelTally>();
  private readonly firstGpu = new Map<string, string>();
  private readonly slots = new Map<MetricId, number[]>();
  private knownSlots = 0;
  private countsOperations = false;
  private nameCharacters = 0;
  private inSettings = 0;
  private lastLaunch: Launch | undefined;
  private lastTally: KernelTally | undefined;
  private fewestPrinted = Number.POSITIVE_INFINITY;
  private readonly counts = { failed: 0, untimed: 0, roundedToZero: 0, derived: 0, timed: 0 };

  constructor(private readonly metrics: MetricSlot[]) {}

  add(launch: Launch): void {
    const { identity } = launch;
    if (this.knownSlots !== this.metrics.length) this.noteNewMetrics();
    const first = this.firstTallyFor(launch);
    const tally = this.tallyOfVariation(first, launch);
    const timing = this.timing(launch);
    tally.add(launch, timing);
    const range = launch.failed ? 0 : this.addToRange(identity, timing.ns ?? 0);
    this.addToFingerprint(launch);

    this.addToGpu(identity, launch.failed ? undefined : timing.ns);
    this.order.add(launch, tally.number, range, launch.failed ? 0 : (timing.ns ?? 0));

    const { lastLaunch } = this;
    if (lastLaunch?.identity.process !== identity.process) this.processes.add(identity.process);
    if (lastLaunch) this.fewestPrinted = Math.min(this.fewestPrinted, lastLaunch.printed);
    this.lastLaunch = launch;
    this.lastTally = first;
  }

  finish(): Workload {
    return workloadOf(this.kernels, this.order.sequence(), this.ranges, new MeasurePool(this.metrics));
  }

  notices(file: string): Notice[] {
    const { failed, untimed, roundedToZero, derived, timed } = this.counts;
    const last = this.lastLaunch;
    const notices: Notice[] = [];
    if (failed > 0) notices.push({ id: "failed-launches", count: failed });
    if (untimed > 0 && timed > 0) notices.push({ id: "untimed-launches", count: untimed });
    if (roundedToZero > 0) notices.push({ id: "rounded-to-zero", count: roundedToZero });
    if (derived > 0) notices.push({ id: "derived-duration" });
    if (last && !last.failed && last.printed < this.fewestPrinted && Number.isFinite(this.fewestPrinted)) {
      notices.push({ id: "short-last-launch" });
    }
    for (const whole of distinct(present(this.kernels.map(({ identity }) => wholeOf(identity.name)))))
      notices.push({ id: "whole-graphs", whole });
    const gpus = [...this.devices.values()].sort((a, b) => naturalOrder(a.device, b.device));
    if (gpus.length > 1 && gpus.length <= MOST_GPUS_SHOWN) notices.push({ id: "several-gpus", file, gpus });
    const [summedNs, busyNs] = [sum(gpus.map(({ totalNs }) => totalNs ?? 0)), this.order.busyNs()];
    if (gpus.length === 1 && busyNs && summedNs > busyNs * LEAST_OVERLAP)
      notices.push({ id: "overlapping-launches", file, summedNs, busyNs });
    return notices;
  }

  private value(launch: Launch, id: MetricId): number | undefined {
    const slots = this.slots.get(id) ?? this.findSlots(id);
    for (let at = 0; at < slots.length; at++) {
      const value = launch.values[slots[at] as number];
      if (value !== undefined) return value;
    }
    return undefined;
  }

  private findSlots(id: MetricId): number[] {
    const slots = METRICS[id].names.flatMap((name) => this.metrics.find((metric) => metric.name === name)?.slot ?? []);
    this.slots.set(id, slots);
    return slots;
  }

  /** A details page names its metrics as it goes. */
  private noteNewMetrics(): void {
    this.slots.clear();
    this.knownSlots = this.metrics.length;
    this.countsOperations = OPERATION_METRICS.some((id) => this.findSlots(id).length > 0);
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

  private variationOf(launch: Launch): Variation {
    return {
      registers: this.value(launch, "registers") ?? 0,
      sharedBytes: (this.value(launch, "staticShared") ?? 0) + (this.value(launch, "dynamicShared") ?? 0),
      operations: this.countsOperations ? operationsOf(launch.identity.name, (id) => this.value(launch, id)) : 0,
    };
  }

  private tallyOfVariation(first: KernelTally, launch: Launch): KernelTally {
    const variation = this.variationOf(launch);
    let tally = first;
    for (let tried = 1; tried < MOST_VARIATIONS && !isLike(tally.variation, variation); tried++) {
      if (!tally.sibling) {
        if (this.kernels.length >= 2 * LIMITS.kernels) break;
        tally.sibling = new KernelTally(this.kernels.length, first.key, first.identity, first.setting, variation);
        this.kernels.push(tally.sibling);
      }
      tally = tally.sibling;
    }
    return tally;
  }

  private firstTallyFor(launch: Launch): KernelTally {
    const { identity } = launch;
    const { name, grid, block, cc, gpu, range } = identity;
    const setting = range && this.inSettings < MOST_IN_SETTINGS ? settingIn(range) : null;
    // Programs loop, and building a key from a long C++ name is the slow part.
    for (const expected of grid ? (this.lastTally?.usualNext ?? []) : []) {
      const usual = expected.identity;
      const isAlike =
        sameShape(usual.grid, grid) && sameShape(usual.block, block) && usual.cc === cc && usual.gpu === gpu;
      if (isAlike && expected.setting === setting && usual.name === name) return expected;
    }
    // Only a second model of GPU enters the key, so that forms with and without its name pair up.
    if (!this.firstGpu.has(cc)) this.firstGpu.set(cc, gpu);
    const shape = [grid ?? this.value(launch, "blocks"), block ?? this.value(launch, "threads")];
    const key = keyWith([name, ...shape, cc, this.firstGpu.get(cc) === gpu ? "" : gpu].join("\n"), setting);
    const known = this.byKey.get(key);
    // Pasting can put no-break spaces in a name. Looking only at new names costs the other rows nothing.
    if (!known && name.includes(NO_BREAK_SPACE)) {
      identity.name = name.replaceAll(NO_BREAK_SPACE, " ");
      return this.firstTallyFor(launch);
    }
    const last = this.lastTally;
    if (known && last) last.usualNext = [known, ...(last.usualNext ?? []).slice(0, MOST_EXPECTED - 1)];
    return known ?? this.addKernel(key, launch, setting);
  }

  private addKernel(key: string, launch: Launch, setting: Setting | null): KernelTally {
    const { identity } = launch;
    if (setting) this.inSettings++;
    this.nameCharacters += identity.name.length;
    if (identity.name.length > LIMITS.kernelNameLength) {
      throw new InputError(`a kernel name is over the limit of ${LIMITS.kernelNameLength} characters`);
    }
    if (this.byKey.size >= LIMITS.kernels || this.nameCharacters > LIMITS.allKernelNames) {
      throw new InputError(
        `over the limit of ${LIMITS.kernels} different kernels, or ${LIMITS.allKernelNames} characters of names; profile fewer with --kernel-name`,
      );
    }
    // The key holds a copy of the name, where the launch's own would keep its whole chunk of the file in memory.
    const own = { ...identity, name: key.slice(0, identity.name.length), gpu: interned(identity.gpu), range: "" };
    const tally = new KernelTally(this.kernels.length, key, own, setting, this.variationOf(launch));
    this.byKey.set(key, tally);
    this.kernels.push(tally);
    return tally;
  }

  private addToGpu({ device, gpu, count }: Identity, ns: number | undefined): void {
    let entry = this.devices.get(device);
    if (!entry) {
      entry = { device: detached(device), name: detached(gpu) || null, launches: 0, totalNs: null };
      this.devices.set(entry.device, entry);
    }
    entry.launches += count;
    if (ns !== undefined) entry.totalNs = (entry.totalNs ?? 0) + ns * count;
  }

  /** Returns the range's number. */
  private addToRange({ range, count }: Identity, ns: number): number {
    const { ranges, rangeNumbers } = this;
    const name = ranges.length < MOST_RANGES || range === "" || rangeNumbers.has(range) ? range : "(further ranges)";
    const number = remember(rangeNumbers, name, () => ranges.push({ name, launches: 0, totalNs: 0 }) - 1);
    const entry = ranges[number] as RangeTime;
    entry.launches += count;
    entry.totalNs += ns * count;
    return number;
  }

  /** Cycle counts are exact in every form, where durations are rounded in some. */
  private addToFingerprint(launch: Launch): void {
    let figure = this.value(launch, "cycles") ?? 0;
    if (figure === 0) for (const value of launch.values) figure += (value ?? 0) * 1000;
    // A sum, so that the order of the rows does not matter.
    const mixed = Math.imul(Math.round(figure) ^ Math.imul(launch.position, 0x9e3779b1), 0x85ebca6b);
    this.fingerprint = (this.fingerprint + (Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 0)) % 2 ** 52;
  }
}
