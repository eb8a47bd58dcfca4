import type { CsvForm } from "./form.js";
import { NSYS_TABLE_END } from "./nsys/summary.js";
import { type Mapping, timingRows } from "./timing-rows.js";

/** nsys and nvprof print a trace alike: a row for each launch. */
export const gpuTrace: CsvForm = (header, context) => {
  const grid = header.find("Grid X", "GrdX");
  if (grid < 0 || !header.has("Duration", "Name")) return null;
  const tool = header.has("GrdX") ? "nsys" : "nvprof";
  const mapping: Mapping = {
    duration: { labels: ["Duration"] },
    registers: { labels: ["Registers Per Thread", "Reg/Trd"] },
    staticShared: { labels: ["Static SMem"], unit: "B" },
    dynamicShared: { labels: ["Dynamic SMem"], unit: "B" },
  };
  context.collector.style.learn("point");
  return {
    form: `${tool}-trace`,
    tool,
    leastCells: header.find("Name") + 1,
    firstCell: /^(?:[num]?s|[\d.e+]+)$/,
    lastLine: NSYS_TABLE_END,
    row: timingRows(header, context, mapping, (cells) => Boolean(cells[grid]?.trim())),
  };
};
