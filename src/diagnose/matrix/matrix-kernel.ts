import { isFullRate, type Mma, OPERAND_BYTES, type TensorCores } from "../../gpu/architectures.js";
import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { NEARLY_ALL } from "../levels.js";
import { SLOWED_BOARD } from "../loads.js";
import type { Subject } from "../subject.js";

/** How a kernel on the tensor cores works. Null is unknown. */
export interface MatrixKernel {
  mma: Mma | null;
  /** How operands reach the tensor cores: copied ahead, staged in shared memory through registers, or not staged. */
  loads: "TMA" | "cp.async" | "registers" | "direct" | null;
  /** Some warps only load, and so wait most of the time. */
  warpSpecialised: boolean;
  /** It takes exponentials between its products, as attention does. */
  softmax: boolean;
  /** The tensor pipe's load, in percent of what its instructions allow on this board. */
  tensorPercent: number | null;
  /** ncu's own figure, where its counter reads about half of that. */
  halvedPercent: number | null;
  /** The pipe's load may come from a counter that stops at 50%. */
  mayReadHalf: boolean;
  /** The side of the square tile that would fetch as many bytes from L2 for the same work. */
  tileSide: number | null;
}

/** What a rule for tensor-core kernels looks at. */
export interface MatrixSubject extends Subject {
  matrix: MatrixKernel;
  cores: TensorCores;
}

/** Accumulators for more than 128 by 128 fit only with the newer instructions. Each works like a square of this side. */
export const LARGEST_TILE = { sync: { tile: "128×128", side: 110 }, newer: { tile: "128×256", side: 150 } };
/** Attention with heads of 256 keeps the special function pipe a quarter as busy as Hopper's tensor pipe. */
const EXPONENTIALS_PER_FP16_RATE = 1 / 4096 / 5;
/** cuBLAS and CUTLASS put the type of the sums before the instruction's shape, as in `h16816gemm`. */
const NARROW_SUMS = /_[hi]\d{3,}(?:gemm|cudnn|fprop)/;

function executes({ listing }: Subject, opcodes: RegExp): boolean | undefined {
  return listing?.sites.some(({ opcode, executed }) => executed > 0 && opcodes.test(opcode));
}

function mmaOf(subject: Subject, { newest }: TensorCores): Mma | null {
  const { asyncMma } = subject.metrics;
  const builtFor = subject.library?.architecture;
  if (newest === "mma.sync") return newest;
  const isNewest =
    asyncMma === undefined
      ? (executes(subject, /^(?:[HIQB]GMMA|UTC\w+MMA)/) ?? (builtFor ? builtFor >= 90 : undefined))
      : asyncMma > 0;
  return isNewest === undefined ? null : isNewest ? newest : "mma.sync";
}

function loadsOf({ metrics, residency }: Subject): MatrixKernel["loads"] {
  const { tmaLoads, asyncCopies = 0, loadInstructions, bytesFromL2 = 0, globalLoads = 0 } = metrics;
  if (residency.sharedBytes === 0) return "direct";
  if (loadInstructions === undefined) return null;
  // TMA's bytes are the only large ones that no load counter has.
  if (tmaLoads && globalLoads * SECTOR_BYTES <= bytesFromL2 / 2) return "TMA";
  return asyncCopies >= loadInstructions / 2 && asyncCopies > 0 ? "cp.async" : "registers";
}

/** The share of the peak of the GPU's newest instructions that the kernel reaches. */
export function peakShare({ rates, metrics }: Subject, mma: Mma | null, { syncShare }: TensorCores): number {
  const isSlower = mma === "mma.sync" && !metrics.fp64Tensor;
  return (rates.operationsPercent ?? (metrics.tensor ?? metrics.compute ?? 0) * (isSlower ? syncShare : 1)) / 100;
}

/** The load does not show whether sums are in FP32, and only a raw page names the counter behind it. */
function mayReadHalf(subject: Subject): boolean {
  const { kernel, metrics, chip, rates } = subject;
  const when = chip.pipeReadsHalf;
  if (!when || rates.operationsPercent !== null || (metrics.tensor ?? metrics.compute ?? 100) > 50) return false;
  if (when === "without-v2")
    return (kernel.hasRules || metrics.tensor === undefined) && metrics.adaTensor === undefined;
  const sumsInFp32 = executes(subject, /^HMMA\.\w+\.F32/) ?? !NARROW_SUMS.test(kernel.name);
  return sumsInFp32 && /geforce/i.test(kernel.gpu ?? "GeForce");
}

/** A square tile of side n does n operations for each number that it fetches. Narrower types run as much faster. */
function tileSide({ kernel, metrics, residency, rates }: Subject, share: number, cores: TensorCores): number | null {
  const { bytesFromL2, idealGlobalSectors, tmaLoads, cycles } = metrics;
  if (!bytesFromL2 || !cycles || !residency.sms) return null;
  // Spills and half-used sectors are fetched too, and say nothing of the tile.
  const bytes =
    idealGlobalSectors && !tmaLoads ? Math.min(bytesFromL2, idealGlobalSectors * SECTOR_BYTES) : bytesFromL2;
  if (rates.operations && rates.arithmetic) return (OPERAND_BYTES[rates.arithmetic] * rates.operations) / bytes;
  // The pipe's load does not show whether a GeForce runs at its full rate or at half.
  if (!isFullRate(residency.cc, kernel.gpu)) return null;
  return (2 * share * cores.perCycle.FP16 * residency.sms * cycles) / bytes;
}

export function matrixSubject(subject: Subject): MatrixSubject | null {
  const { metrics, residency, rates, library } = subject;
  const cores = subject.chip.tensor;
  if (!rates.onTensorCores || !cores) return null;
  const [mma, loads] = [mmaOf(subject, cores), loadsOf(subject)];
  const share = peakShare(subject, mma, cores);
  const occupied = (metrics.achievedOccupancy ?? 100) / (residency.occupancy ?? 100);
  // Three of the four warps in a producer's group end at once, which is a quarter of a block of three groups.
  const hasIdleWarps = occupied <= NEARLY_ALL && residency.blocksPerSm === 1;
  const fillsSpecialPipe = (metrics.sfu ?? 0) > 100 * share * cores.perCycle.FP16 * EXPONENTIALS_PER_FP16_RATE;
  const counted = subject.kernel.metrics.tensor;
  const matrix = {
    mma,
    loads,
    warpSpecialised: executes(subject, /^USETMAXREG/) || (loads === "TMA" && hasIdleWarps),
    softmax: library?.kind === "attention" || (fillsSpecialPipe && executes(subject, /^MUFU\.EX2/) !== false),
    tensorPercent: metrics.tensor ?? null,
    halvedPercent: counted && (metrics.tensor ?? 0) > SLOWED_BOARD * counted ? counted : null,
    mayReadHalf: mayReadHalf(subject),
    tileSide: tileSide(subject, share, cores),
  };
  return { ...subject, matrix, cores };
}

/** A tile's sums take this many registers a thread. Its operands, 64 by 64 by 32 in 16 bits, take 8,192 bytes, which ncu rounds. */
const TILED = { registers: 64, sharedBytes: 8000 };

/** Its launch looks like a tiled product's. Where nothing else is known, low occupancy may then be by design. */
export function looksTiled({ metrics: { registers = 0 }, residency: { sharedBytes }, chip }: Subject): boolean {
  return chip.tensor !== null && registers >= TILED.registers && (sharedBytes ?? 0) >= TILED.sharedBytes;
}
