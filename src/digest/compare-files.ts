import type { ExplicitPair } from "../compare/pairing.js";
import type { Analysis } from "./analysis.js";
import { type ComparisonReport, comparisonReport } from "./comparison-report.js";
import { analyseFiles, type FileOptions } from "./from-files.js";

export interface CompareOptions extends FileOptions {
  /** Kernels to compare across a rename or fusion. */
  pairs?: ExplicitPair[] | undefined;
  /** The sides do the same work, although all their grids differ. */
  sameWork?: boolean | undefined;
}

export async function compareFiles(
  baseline: string[],
  candidate: string[],
  options: CompareOptions,
): Promise<Analysis & { comparison: ComparisonReport }> {
  const { pairs = [], sameWork = false } = options;
  const analysis = await analyseFiles({ baseline, candidate }, options);
  return {
    ...analysis,
    comparison: comparisonReport(analysis, { baseline: "baseline", pairs, sameWork, endToEnd: [], scores: [] }),
  };
}
