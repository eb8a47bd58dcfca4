import type { Architecture } from "./architectures.js";

export const WARP = 32;

/** In the order that settles a tie: a full SM is limited by nothing else. */
export const LIMITERS = ["warps", "blocks", "registers", "shared-memory", "barriers"] as const;
export type Limiter = (typeof LIMITERS)[number];
export type BlockLimits = Partial<Record<Limiter, number | undefined>>;

export interface Resources {
  threads: number;
  registers?: number | undefined;
  /** Static plus dynamic, per block. */
  sharedBytes?: number | undefined;
}

/** Use at most `amount` of the limiting resource (for `blocks`, at least that many threads) to get `percent`. */
export interface Step {
  amount: number;
  percent: number;
}

export interface Occupancy {
  /** Resident on one SM. */
  blocks: number;
  percent: number;
  limiter: Limiter;
  limits: BlockLimits;
}

const roundUp = (value: number, unit: number): number => Math.ceil(value / unit) * unit;

export function warpsIn(threads: number): number {
  return Math.ceil(threads / WARP);
}

function blocksByRegisters(gpu: Architecture, warps: number, registers: number): number {
  if (Number(gpu.cc) < 2)
    return Math.floor(gpu.registers / roundUp(roundUp(warps, gpu.warpUnit) * WARP * registers, gpu.registerUnit));
  const fitting = Math.floor(gpu.registers / roundUp(registers * WARP, gpu.registerUnit) / gpu.warpUnit) * gpu.warpUnit;
  return Math.floor(fitting / warps);
}

export function tightest(limits: BlockLimits): { blocks: number; limiter: Limiter } {
  const blocks = Math.min(...LIMITERS.map((limiter) => limits[limiter] ?? Number.POSITIVE_INFINITY));
  return { blocks, limiter: LIMITERS.find((limiter) => limits[limiter] === blocks) ?? "warps" };
}

/** Theoretical occupancy. A resource that is not given is taken not to limit. */
export function occupancyOf(gpu: Architecture, { threads, registers, sharedBytes }: Resources): Occupancy {
  const warps = warpsIn(threads);
  const limits: BlockLimits = {
    warps: Math.floor(gpu.warps / warps),
    blocks: gpu.blocks,
    registers: registers ? blocksByRegisters(gpu, warps, registers) : undefined,
    "shared-memory": sharedBytes
      ? Math.floor(gpu.sharedBytes / roundUp(sharedBytes + gpu.sharedReserved, gpu.sharedUnit))
      : undefined,
  };
  const { blocks, limiter } = tightest(limits);
  return { blocks, limiter, limits, percent: (100 * blocks * warps) / gpu.warps };
}

/** The smallest change to one resource that lifts occupancy above `above` percent, if there is one. */
function stepAbove(gpu: Architecture, now: Resources, limiter: Limiter, above: number): Step | null {
  if (above >= 100) return null;
  const search = (
    from: number,
    to: number,
    by: number,
    change: (amount: number) => Partial<Resources>,
  ): Step | null => {
    for (let amount = from; by > 0 ? amount <= to : amount >= to; amount += by) {
      const { percent } = occupancyOf(gpu, { ...now, ...change(amount) });
      if (percent > above + 1e-9) return { amount, percent };
    }
    return null;
  };
  if (limiter === "registers")
    return search(Math.min((now.registers ?? 0) - 1, 255), 8, -1, (registers) => ({ registers }));
  if (limiter === "blocks")
    return search(roundUp(now.threads + 1, WARP), gpu.threadsPerBlock, WARP, (threads) => ({ threads }));
  if (limiter !== "shared-memory") return null;
  const from = Math.floor(Math.min(now.sharedBytes ?? 0, gpu.sharedBytes) / gpu.sharedUnit) * gpu.sharedUnit;
  return search(from, gpu.sharedUnit, -gpu.sharedUnit, (sharedBytes) => ({ sharedBytes }));
}

/** The next step up, and then the one that doubles occupancy and reaches half, if the next falls short of that. */
export function nextSteps(gpu: Architecture, now: Resources, limiter: Limiter): Step[] {
  const { percent } = occupancyOf(gpu, now);
  const next = stepAbove(gpu, now, limiter, percent);
  if (!next) return [];
  const doubled = stepAbove(gpu, now, limiter, Math.max(2 * percent, 50) - 1e-6);
  return doubled && doubled.percent > next.percent ? [next, doubled] : [next];
}

/** The share of its warps' lanes that a block has threads for. */
export function laneShare(threads: number | null): number {
  return threads ? threads / (warpsIn(threads) * WARP) : 1;
}
