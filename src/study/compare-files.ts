import type { Comparison } from "../compare/compare.js";
import type { ExplicitPair } from "../compare/pair.js";
import { NO_RESULTS } from "../compare/results.js";
import type { Analysis } from "./analysis.js";
import { analyseFiles, type FileOptions } from "./from-files.js";

export interface CompareOptions extends FileOptions {
  /** Kernels to compare across a rename or fusion. */
  pairs?: ExplicitPair[] | undefined;
  /** The sides do the same work, although their launch counts or grids differ. */
  sameWork?: boolean | undefined;
}

export async function compareFiles(
  baseline: string[],
  candidate: string[],
  options: CompareOptions,
): Promise<Analysis & { comparison: Comparison }> {
  const { pairs = [], sameWork = false } = options;
  const experiment = { baseline: "baseline", pairs, sameWork, results: NO_RESULTS };
  return (await analyseFiles({ baseline, candidate }, options, experiment)) as Analysis & { comparison: Comparison };
}
