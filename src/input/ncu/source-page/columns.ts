import type { InstructionCounts } from "../../../model/code.js";

/** The source page's headings for what we count, the current one first. */
export const COUNT_COLUMNS: Record<keyof InstructionCounts, string[]> = {
  executed: ["Instructions Executed"],
  threads: ["Predicated-On Thread Instructions Executed", "Thread Instructions Executed"],
  divergentBranches: ["Divergent Branches"],
  excessSectors: ["L2 Theoretical Sectors Global Excessive"],
  excessWavefronts: ["L1 Wavefronts Shared Excessive"],
  samples: ["# Samples", "Warp Stall Sampling (All Samples)", "Sampling Data (All)"],
  longWait: ["stall_long_sb"],
  shortWait: ["stall_short_sb"],
  barrierWait: ["stall_barrier"],
};

/** The start of its header row, with the delimiter. */
export const HEADER = /^\W*(?:Line No|Address) *"? *([,;\t|]) *"? *Source\b/im;
