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
import { pipelining } from "./pipelining.js";
import { registers } from "./registers.js";
import { reuse } from "./reuse.js";
import type { Rule } from "./rule.js";
import { sharedMemory } from "./shared-memory.js";
import { slowMath } from "./slow-math.js";
import { smallGrid } from "./small-grid.js";
import { tailWave } from "./tail-wave.js";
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
