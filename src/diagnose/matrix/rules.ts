import { alignment } from "../causes/alignment.js";
import { atomics } from "../causes/atomics.js";
import { bankConflicts } from "../causes/bank-conflicts.js";
import { debugBuild } from "../causes/debug-build.js";
import { fp64 } from "../causes/fp64.js";
import { hostMemory } from "../causes/host-memory.js";
import { imbalance } from "../causes/imbalance.js";
import { integerMath } from "../causes/integer-math.js";
import { libraryCall } from "../causes/library-call.js";
import { localMemory } from "../causes/local-memory.js";
import { mmaGeneration } from "../causes/mma-generation.js";
import { narrowAccess } from "../causes/narrow-access.js";
import { pipelining } from "../causes/pipelining.js";
import { reuse } from "../causes/reuse.js";
import type { Rule } from "../causes/rule.js";
import type { CauseId, Evidence } from "../causes/rules.js";
import { slowMath } from "../causes/slow-math.js";
import { smallGrid } from "../causes/small-grid.js";
import { tailWave } from "../causes/tail-wave.js";
import { tileOrder } from "../causes/tile-order.js";
import { uncoalesced } from "../causes/uncoalesced.js";
import { fewTiles, lastTiles } from "./grid.js";
import { bestGain, matrixGain } from "./matrix-gain.js";
import type { MatrixSubject } from "./matrix-kernel.js";
import { smallTiles } from "./tiles.js";
import { conflicts, narrowCopies, scattered, spills } from "./waste.js";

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
const tensorAlone = (subject: MatrixSubject): number =>
  bestGain({ ...subject, metrics: { ...subject.metrics, sfu: 0, activeCycles: undefined } });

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
  // Warps of one block differ by design where some only load.
  bounded(
    {
      ...imbalance,
      find: (subject) => imbalance.find({ ...subject, metrics: { ...subject.metrics, achievedOccupancy: undefined } }),
    },
    tensorAlone,
  ),
  bounded(fp64),
  bounded(integerMath, tensorAlone),
  bounded(slowMath, tensorAlone),
  pipelining,
  mmaGeneration,
  bounded(libraryCall, (subject) => matrixGain(subject, { l1: 0, l2: 0 })),
];
