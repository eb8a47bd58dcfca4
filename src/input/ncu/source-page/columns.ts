import type { InstructionCounts } from "../../../model/code.js";

/** The source page's headings for what we count, the current one first. Where a report has no heading, ncu prints the metric's name. */
export const COUNT_COLUMNS: Record<keyof InstructionCounts, string[]> = {
  executed: ["Instructions Executed", "inst_executed"],
  threads: [
    "Predicated-On Thread Instructions Executed",
    "thread_inst_executed_true",
    "Thread Instructions Executed",
    "thread_inst_executed",
  ],
  accessBits: ["Access Size", "memory_access_size_type"],
  divergentBranches: ["Divergent Branches", "smsp__branch_targets_threads_divergent"],
  excessSectors: ["L2 Theoretical Sectors Global Excessive", "derived__memory_l2_theoretical_sectors_global_excessive"],
  excessWavefronts: ["L1 Wavefronts Shared Excessive", "derived__memory_l1_wavefronts_shared_excessive"],
  samples: [
    "# Samples",
    "Warp Stall Sampling (All Samples)",
    "Warp Stall Sampling (All Cycles)",
    "Sampling Data (All)",
    "smsp__pcsamp_sample_count",
  ],
  longWait: ["stall_long_sb"],
  shortWait: ["stall_short_sb"],
  barrierWait: ["stall_barrier"],
};

/** The start of its header row, with the delimiter. The GUI numbers its rows in a first column. */
export const HEADER = /^\W*(?:Line No|Address) *"? *([,;\t|]) *"? *Source\b/im;
/** Also as text, or with lines and no instructions, which are not read. */
export const ANY_HEADER =
  /^\W*(?:Line No|Address|#) *"? *[,;\t|] *"? *Source *(?:[",;\t|]|$)|^Address +Source(?: {2}|$)/im;

export const EXPORT_SOURCE = "ncu --import REPORT.ncu-rep --csv --page source --print-source cuda,sass";
