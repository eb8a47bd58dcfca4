import { InputError } from "../support/errors.js";
import { ARCHITECTURES, type Architecture, normalCapability } from "./architectures.js";
import { LIMITERS, type Limiter, nextSteps, occupancyOf, type Resources, type Step, warpsIn } from "./occupancy.js";

export interface OccupancyQuery extends Resources {
  /** Compute capability, such as "8.9". */
  cc: string;
  sms?: number | undefined;
  /** Blocks in the grid. */
  blocks?: number | undefined;
}

export interface OccupancyReport {
  gpu: Architecture;
  percent: number;
  /** Resident on one SM. */
  blocks: number;
  warps: number;
  limiters: Limiter[];
  limits: { limiter: Limiter; blocks: number }[];
  steps: Step[];
  waveBlocks: number | null;
  waveThreads: number | null;
  waves: number | null;
}

export function occupancyReport({ cc, sms, blocks: grid, ...resources }: OccupancyQuery): OccupancyReport {
  for (const [name, value] of Object.entries({ ...resources, sms, blocks: grid, threads: resources.threads ?? 0 })) {
    const least = name === "sharedBytes" ? 0 : 1;
    if (value !== undefined && !(Number.isInteger(value) && value >= least))
      throw new InputError(`${name} must be a whole number, ${least} or more`);
  }
  const gpu = ARCHITECTURES.get(normalCapability(String(cc)) ?? "");
  if (!gpu)
    throw new InputError(
      `compute capability ${cc} is not in the table. Known: ${[...ARCHITECTURES.keys()].sort((a, b) => Number(a) - Number(b)).join(", ")}`,
    );
  const { threads, registers = 0 } = resources;
  if (threads > gpu.threadsPerBlock)
    throw new InputError(`a block has at most ${gpu.threadsPerBlock} threads on compute capability ${cc}`);
  if (registers > gpu.registersPerThread)
    throw new InputError(`a thread has at most ${gpu.registersPerThread} registers on compute capability ${cc}`);
  if ((resources.sharedBytes ?? 0) > gpu.sharedPerBlock)
    throw new InputError(
      `a block has at most ${gpu.sharedPerBlock} bytes of shared memory on compute capability ${cc}`,
    );
  if (grid !== undefined && sms === undefined) throw new InputError("waves need the number of SMs too; add --sms");
  const { blocks, percent, limiter, limits: allowed } = occupancyOf(gpu, resources);
  if (blocks === 0)
    throw new InputError(`this kernel cannot launch: not one block fits in an SM's ${limiter.replace("-", " ")}`);
  const limits = LIMITERS.flatMap((name) =>
    allowed[name] === undefined ? [] : [{ limiter: name, blocks: allowed[name] }],
  );
  const waveBlocks = sms === undefined ? null : sms * blocks;
  return {
    gpu,
    percent,
    blocks,
    warps: blocks * warpsIn(threads),
    limiters:
      limiter === "warps" ? [limiter] : limits.filter((limit) => limit.blocks === blocks).map((limit) => limit.limiter),
    limits,
    steps: nextSteps(gpu, resources, limiter),
    waveBlocks,
    waveThreads: waveBlocks && waveBlocks * threads,
    waves: waveBlocks && grid !== undefined ? grid / waveBlocks : null,
  };
}
