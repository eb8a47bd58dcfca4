import { ARCHITECTURES, type Architecture } from "../gpu/architectures.js";
import {
  type BlockLimits,
  LIMITERS,
  type Limiter,
  nextSteps,
  occupancyOf,
  type Resources,
  type Step,
  tightest,
  warpsIn,
} from "../gpu/occupancy.js";
import { type Kernel, product } from "../model/kernel.js";
import { compact } from "../support/collections.js";

/** ncu prints waves to two decimals. */
export const WAVES_ROUNDING = 0.0051;

/** Device facts from run.yaml or the command line. The capture's own come first. */
export interface DeclaredDevice {
  cc?: string | undefined;
  sms?: number | undefined;
}

/** How a launch fills the GPU. Null is unknown. */
export interface Residency {
  cc: string | null;
  sms: number | null;
  blocks: number | null;
  threads: number | null;
  sharedBytes: number | null;
  blocksPerSm: number | null;
  occupancy: number | null;
  /** The resources that cap resident blocks; of several, all must be lifted. */
  limiters: Limiter[];
  /** What less of the first limiter would give. */
  steps: Step[];
  waves: number | null;
  /** Threads of this kernel that the GPU holds at once. */
  threadsPerWave: number | null;
  /** Occupancy and waves rest on registers alone, since the capture has no shared memory figures. */
  assumesNoSharedLimit: boolean;
}

export function modelInputs(kernel: Kernel, cc: string | null): { gpu: Architecture; resources: Resources } | null {
  const { registers, staticShared, dynamicShared } = kernel.metrics;
  const [gpu, threads] = [ARCHITECTURES.get(cc ?? ""), product(kernel.block)];
  if (!gpu || !threads || threads > gpu.threadsPerBlock || !kernel.steadyResources) return null;
  const sharedBytes =
    staticShared === undefined && dynamicShared === undefined ? undefined : (staticShared ?? 0) + (dynamicShared ?? 0);
  return { gpu, resources: { threads, registers, sharedBytes } };
}

function reportedLimits({ metrics, steadyResources }: Kernel): BlockLimits | null {
  const { warpLimit: warps, blockLimit: blocks, registerLimit: registers, sharedLimit } = metrics;
  if (!steadyResources || [warps, blocks, registers, sharedLimit].includes(undefined)) return null;
  return { warps, blocks, registers, "shared-memory": sharedLimit, barriers: metrics.barrierLimit };
}

/** The driver sets aside just enough shared memory, so ncu shows it tying with the true limit. */
function bindingLimiters(limits: BlockLimits, modelled: BlockLimits | undefined): Limiter[] {
  const { blocks, limiter } = tightest(limits);
  if (limiter !== "registers") return [limiter];
  return LIMITERS.filter((other) => other === limiter || (other === "shared-memory" && modelled?.[other] === blocks));
}

/** Older details pages do not give the SMs. The waves do, if only one number of SMs rounds to them. */
function smsByWaves({ metrics }: Kernel, blocks: number | null, blocksPerSm: number | null): number | null {
  const { waves, registerLimit, clusterSize } = metrics;
  if (!waves || !blocks || !blocksPerSm || registerLimit === undefined || clusterSize) return null;
  const fewest = Math.ceil(blocks / blocksPerSm / (waves + WAVES_ROUNDING));
  return fewest === Math.floor(blocks / blocksPerSm / (waves - WAVES_ROUNDING)) ? fewest : null;
}

export function residencyOf(kernel: Kernel, declared: DeclaredDevice): Residency {
  const { metrics } = kernel;
  const cc = kernel.cc ?? declared.cc ?? null;
  const [blocks, threads] = [product(kernel.grid) ?? null, product(kernel.block) ?? null];
  const inputs = modelInputs(kernel, cc);
  const model = inputs && occupancyOf(inputs.gpu, inputs.resources);
  const reported = metrics.theoreticalOccupancy;
  // The model stands in for ncu's limits when it gives ncu's occupancy, or at least knows the registers.
  const modelHolds =
    model !== null &&
    model.blocks > 0 &&
    (reported === undefined ? metrics.registers !== undefined : Math.abs(model.percent - reported) < 1);
  const limits = reportedLimits(kernel) ?? (modelHolds ? model.limits : null);
  const fromPercent =
    inputs && reported !== undefined
      ? Math.round((reported * inputs.gpu.warps) / 100 / warpsIn(inputs.resources.threads))
      : null;
  const blocksPerSm = (limits ? tightest(limits).blocks : fromPercent) || null;
  const sms = metrics.sms ?? declared.sms ?? smsByWaves(kernel, blocks, blocksPerSm);
  const limiters = compact(limits ? bindingLimiters(limits, model?.limits) : []);
  const computed = blocks !== null && sms && blocksPerSm ? blocks / (sms * blocksPerSm) : null;
  // The printed figure hides a last wave of a few blocks.
  const agrees = computed !== null && Math.abs(computed - (metrics.waves ?? computed)) < WAVES_ROUNDING;
  return {
    cc,
    sms,
    blocks,
    threads,
    sharedBytes: inputs?.resources.sharedBytes ?? null,
    blocksPerSm,
    occupancy: reported ?? (modelHolds ? model.percent : null),
    limiters,
    steps: compact(inputs && modelHolds && limiters[0] ? nextSteps(inputs.gpu, inputs.resources, limiters[0]) : []),
    waves: agrees ? computed : (metrics.waves ?? null),
    threadsPerWave: sms && blocksPerSm && threads ? sms * blocksPerSm * threads : null,
    assumesNoSharedLimit: reported === undefined && modelHolds && inputs?.resources.sharedBytes === undefined,
  };
}
