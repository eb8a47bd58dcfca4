import type { CsvForm, RowReader } from "../form.js";
import { type Mapping, timingRows } from "../timing-rows.js";

export const legacyProfiler: CsvForm = (header, context): RowReader | null => {
  if (!header.has("method", "gputime")) return null;
  const mapping: Mapping = {
    duration: { labels: ["gputime"], unit: "us" },
    theoreticalOccupancy: { labels: ["occupancy"], unit: "fraction" },
    registers: { labels: ["regperthread"] },
    staticShared: { labels: ["stasmemperblock"], unit: "B" },
    dynamicShared: { labels: ["dynsmemperblock"], unit: "B" },
    branches: { labels: ["branch"] },
    divergentBranches: { labels: ["divergent_branch"] },
  };
  return {
    form: "cuda-profiler-log",
    tool: "cuda-profiler",
    // Memory copies leave the later columns out.
    leastCells: Math.max(header.find("method"), header.find("gputime")) + 1,
    firstCell: /^[^#]/,
    // Without CUDA_PROFILE_CSV, a row reads `method=[ blur ] gputime=[ 12.5 ]`.
    rewrite: (line) =>
      line
        .split("=[ ")
        .slice(1)
        .map((part) => part.split(" ]")[0])
        .join(",") || line,
    row: timingRows(header, context, mapping),
  };
};
