import { bestGain, matrixGain } from "../matrix/matrix-gain.js";
import type { MatrixSubject } from "../matrix/matrix-kernel.js";
import { smallTiles } from "../matrix/tiles.js";
import { conflicts, narrowCopies, scattered, spills } from "../matrix/waste.js";
import { asIf } from "../subject.js";
import { alignment } from "./alignment.js";
import { atomics } from "./atomics.js";
import { bankConflicts } from "./bank-conflicts.js";
import { barrier } from "./barrier.js";
import { blockSize } from "./block-size.js";
import { constantCache } from "./constant-cache.js";
import { debugBuild } from "./debug-build.js";
import { dependencyChain } from "./dependency-chain.js";
import { divergence } from "./divergence.js";
import { fp64 } from "./fp64.js";
import { hostMemory } from "./host-memory.js";
import { imbalance } from "./imbalance.js";
import { instructionCache } from "./instruction-cache.js";
import { integerMath } from "./integer-math.js";
import { libraryCall } from "./library-call.js";
import { localMemory } from "./local-memory.js";
import { memoryLatency } from "./memory-latency.js";
import { mmaGeneration } from "./mma-generation.js";
import { narrowAccess } from "./narrow-access.js";
import { registers, sharedMemory } from "./occupancy-caps.js";
import { pipelining } from "./pipelining.js";
import { reuse } from "./reuse.js";
import type { Rule } from "./rule.js";
import { slowMath } from "./slow-math.js";
import { fewTiles, smallGrid } from "./small-grid.js";
import { lastTiles, tailWave } from "./tail-wave.js";
import { tensorCores } from "./tensor-cores.js";
import { tileOrder } from "./tile-order.js";
import { uncoalesced } from "./uncoalesced.js";
import { unfusedFp32 } from "./unfused-fp32.js";

/** The causes of a kernel that is not on the tensor cores. Equal gains keep this order. */
const SCALAR = [
  debugBuild,
  tensorCores,
  smallGrid,
  tailWave,
  hostMemory,
  atomics,
  localMemory,
  uncoalesced,
  bankConflicts,
  constantCache,
  imbalance,
  blockSize,
  registers,
  sharedMemory,
  fp64,
  divergence,
  reuse,
  integerMath,
  slowMath,
  unfusedFp32,
  instructionCache,
  dependencyChain,
  barrier,
  narrowAccess,
  memoryLatency,
  libraryCall,
];
const ALL = [...SCALAR, alignment, tileOrder, pipelining, mmaGeneration];

export type CauseId = (typeof ALL)[number]["id"];
export type Evidence = NonNullable<ReturnType<(typeof ALL)[number]["find"]>>["evidence"];

export const RULES: Rule<CauseId, Evidence>[] = SCALAR;

export function ruleFor(id: CauseId): Rule<CauseId, Evidence> {
  return ALL.find((rule) => rule.id === id) as Rule<CauseId, Evidence>;
}

type MatrixRule = Rule<CauseId, Evidence, MatrixSubject>;

/** A scalar rule, which may promise no more than a good kernel of this kind would gain. */
function bounded(rule: MatrixRule, bound = bestGain): MatrixRule {
  return {
    ...rule,
    find(subject) {
      const found = rule.find(subject);
      return found && { ...found, gain: found.gain && Math.min(found.gain, bound(subject)) };
    },
  };
}

/** These remove special functions, or the idling of SMs, which `bestGain` takes as given. */
const tensorAlone = (subject: MatrixSubject): number => bestGain(asIf(subject, { sfu: 0, activeCycles: undefined }));

/** Warps of one block differ by design where some only load. */
const unevenBlocks: MatrixRule["find"] = (subject) => imbalance.find(asIf(subject, { achievedOccupancy: undefined }));

/** The causes of a kernel on the tensor cores. Equal gains keep this order. */
export const MATRIX_RULES: MatrixRule[] = [
  debugBuild,
  { ...smallGrid, find: fewTiles },
  { ...tailWave, find: lastTiles },
  hostMemory,
  alignment,
  bounded({ ...localMemory, find: spills }),
  tileOrder,
  bounded(atomics),
  bounded({ ...uncoalesced, find: scattered }),
  { ...bankConflicts, find: conflicts },
  { ...narrowAccess, ownOnly: true, find: narrowCopies },
  { ...reuse, canCheck: ({ metrics }) => metrics.l2 !== undefined, find: smallTiles },
  bounded({ ...imbalance, find: unevenBlocks }, tensorAlone),
  bounded(fp64),
  bounded(integerMath, tensorAlone),
  bounded(slowMath, tensorAlone),
  pipelining,
  mmaGeneration,
  bounded(libraryCall, (subject) => matrixGain(subject, { l1: 0, l2: 0 })),
];
