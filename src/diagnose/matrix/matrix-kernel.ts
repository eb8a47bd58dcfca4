import { chipOf, isFullRate, type Mma, OPERAND_BYTES, type TensorCores } from "../../gpu/chips.js";
import { SECTOR_BYTES } from "../../gpu/metrics.js";
import { libraryName } from "../../identity/library-name.js";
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
  /** That figure may come from a counter that stops at 50%. */
  mayReadHalf: boolean;
  /** The side of the square tile that would fetch as many bytes from L2 for the same work. */
  tileSide: number | null;
}

/** What a rule for tensor-core kernels looks at. */
export interface MatrixSubject extends Subject {
  matrix: MatrixKernel;
  cores: TensorCores;
}

type Facts = Omit<Subject, "class">;

/** Attention with heads of 256 keeps the special function pipe a quarter as busy as Hopper's tensor pipe. */
const EXPONENTIALS_PER_FP16_RATE = 1 / 4096 / 5;
/** Three of the four warps in a producer's group end at once, which is a quarter of a block of three groups. */
const MOST_OCCUPIED = 0.85;
/** cuBLAS and CUTLASS put the type of the sums before the instruction's shape, as in `h16816gemm`. */
const NARROW_SUMS = /_[hi]\d{3,}(?:gemm|cudnn|fprop)/;

function executes({ listing }: Facts, opcodes: RegExp): boolean | undefined {
  return listing?.sites.some(({ opcode, executed }) => executed > 0 && opcodes.test(opcode));
}

function mmaOf(facts: Facts, { newest }: TensorCores): Mma | null {
  const { asyncMma } = facts.metrics;
  const builtFor = libraryName(facts.kernel.name)?.architecture;
  if (newest === "mma.sync") return newest;
  const isNewest =
    asyncMma === undefined
      ? (executes(facts, /^(?:[HIQB]GMMA|UTC\w+MMA)/) ?? (builtFor ? builtFor >= 90 : undefined))
      : asyncMma > 0;
  return isNewest === undefined ? null : isNewest ? newest : "mma.sync";
}

function loadsOf({ metrics, residency }: Facts): MatrixKernel["loads"] {
  const { tmaLoads, asyncCopies = 0, loadInstructions, bytesFromL2 = 0, globalLoads = 0 } = metrics;
  if (residency.sharedBytes === 0) return "direct";
  if (loadInstructions === undefined) return null;
  // TMA's bytes are the only large ones that no load counter has.
  if (tmaLoads && globalLoads * SECTOR_BYTES <= bytesFromL2 / 2) return "TMA";
  return asyncCopies >= loadInstructions / 2 && asyncCopies > 0 ? "cp.async" : "registers";
}

/** The share of the peak of the GPU's newest instructions that the kernel reaches. */
export function peakShare({ rates, metrics }: Facts, mma: Mma | null, { syncShare }: TensorCores): number {
  const isSlower = mma === "mma.sync" && !metrics.fp64Tensor;
  return (rates.operationsPercent ?? (metrics.tensor ?? metrics.compute ?? 0) * (isSlower ? syncShare : 1)) / 100;
}

/** The load does not show whether sums are in FP32, and only a raw page names the counter behind it. */
function mayReadHalf(facts: Facts): boolean {
  const { kernel, metrics, residency, rates } = facts;
  const when = chipOf(residency.cc).pipeReadsHalf;
  if (when === null || rates.operationsPercent !== null || (metrics.tensor ?? metrics.compute ?? 100) > 50)
    return false;
  if (when === "without-v2")
    return (kernel.hasRules || metrics.tensor === undefined) && metrics.adaTensor === undefined;
  const sumsInFp32 = executes(facts, /^HMMA\.\w+\.F32/) ?? !NARROW_SUMS.test(kernel.name);
  return sumsInFp32 && /geforce/i.test(kernel.gpu ?? "GeForce");
}

/** A square tile of side n does n operations for each number that it fetches. Narrower types run as much faster. */
function tileSide(
  { kernel, metrics, residency, rates }: Facts,
  share: number,
  { perCycle }: TensorCores,
): number | null {
  const { bytesFromL2, idealGlobalSectors, tmaLoads, cycles } = metrics;
  if (!bytesFromL2 || !cycles || !residency.sms) return null;
  // Spills and half-used sectors are fetched too, and say nothing of the tile.
  const bytes =
    idealGlobalSectors && !tmaLoads ? Math.min(bytesFromL2, idealGlobalSectors * SECTOR_BYTES) : bytesFromL2;
  if (rates.operations && rates.arithmetic) return (OPERAND_BYTES[rates.arithmetic] * rates.operations) / bytes;
  // The pipe's load does not show whether a GeForce runs at its full rate or at half.
  if (!isFullRate(residency.cc, kernel.gpu)) return null;
  return (2 * share * perCycle.FP16 * residency.sms * cycles) / bytes;
}

export function matrixOf(facts: Facts): Pick<MatrixSubject, "matrix" | "cores"> | null {
  const { kernel, metrics, residency, rates } = facts;
  const cores = chipOf(residency.cc).tensor;
  if (!rates.onTensorCores || !cores) return null;
  const [mma, loads] = [mmaOf(facts, cores), loadsOf(facts)];
  const share = peakShare(facts, mma, cores);
  const occupied = (metrics.achievedOccupancy ?? 100) / (residency.occupancy ?? 100);
  const hasIdleWarps = occupied <= MOST_OCCUPIED && residency.blocksPerSm === 1;
  const fillsSpecialPipe = (metrics.sfu ?? 0) > 100 * share * cores.perCycle.FP16 * EXPONENTIALS_PER_FP16_RATE;
  const matrix = {
    mma,
    loads,
    warpSpecialised: executes(facts, /^USETMAXREG/) || (loads === "TMA" && hasIdleWarps),
    softmax:
      libraryName(kernel.name)?.kind === "attention" || (fillsSpecialPipe && executes(facts, /^MUFU\.EX2/) !== false),
    tensorPercent: metrics.tensor ?? null,
    mayReadHalf: mayReadHalf(facts),
    tileSide: tileSide(facts, share, cores),
  };
  return { matrix, cores };
}

/** A tile's sums take this many registers a thread. Its operands, 64 by 64 by 32 in 16 bits, take 8,192 bytes, which ncu rounds. */
const TILED = { registers: 64, sharedBytes: 8000 };

/** Its launch looks like a tiled product's. Where nothing else is known, low occupancy may then be by design. */
export function looksTiled({ metrics, residency }: Facts): boolean {
  return (
    (metrics.registers ?? 0) >= TILED.registers &&
    (residency.sharedBytes ?? 0) >= TILED.sharedBytes &&
    chipOf(residency.cc).tensor !== null
  );
}
