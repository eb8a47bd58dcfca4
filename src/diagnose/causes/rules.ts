import { atomics } from "./atomics.js";
import { bankConflicts } from "./bank-conflicts.js";
import { barrier } from "./barrier.js";
import { blockSize } from "./block-size.js";
import { divergence } from "./divergence.js";
import { libraryCall } from "./library-call.js";
import { localMemory } from "./local-memory.js";
import { memoryLatency } from "./memory-latency.js";
import { registers } from "./registers.js";
import type { Rule } from "./rule.js";
import { sharedMemory } from "./shared-memory.js";
import { smallGrid } from "./small-grid.js";
import { tailWave } from "./tail-wave.js";
import { uncoalesced } from "./uncoalesced.js";
import { unfusedFp32 } from "./unfused-fp32.js";

/** Every cause. Equal gains keep this order. */
const ALL = [
  smallGrid,
  tailWave,
  atomics,
  localMemory,
  uncoalesced,
  bankConflicts,
  blockSize,
  registers,
  sharedMemory,
  divergence,
  unfusedFp32,
  barrier,
  memoryLatency,
  libraryCall,
];

export type CauseId = (typeof ALL)[number]["id"];
export type Evidence = NonNullable<ReturnType<(typeof ALL)[number]["find"]>>["evidence"];

export const RULES: Rule<CauseId, Evidence>[] = ALL;

export function ruleFor(id: CauseId): Rule<CauseId, Evidence> {
  return RULES.find((rule) => rule.id === id) as Rule<CauseId, Evidence>;
}
