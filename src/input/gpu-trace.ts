import { wantedColumns } from "./csv/fast-path.js";
import type { CsvForm } from "./form.js";
import { NSYS_TABLE_END } from "./nsys/summary.js";
import { type Mapping, timingRows } from "./timing-rows.js";

/** nsys and nvprof print a trace alike: a row for each launch. */
export const gpuTrace: CsvForm = (header, context, dialect) => {
  const grid = header.find("Grid X", "GrdX", "GridXYZ");
  const name = header.find("Name", "Kernel Name");
  if (grid < 0 || name < 0 || header.find("Duration", "Kernel Dur") < 0) return null;
  const tool = header.has("Grid X") ? "nvprof" : "nsys";
  // Early versions of nsys leave the units out of the header.
  const unit = tool === "nsys" ? "ns" : "";
  const mapping: Mapping = {
    start: { labels: ["Start", "Kernel Start"], unit },
    duration: { labels: ["Duration", "Kernel Dur"], unit },
    registers: { labels: ["Registers Per Thread", "Reg/Trd"] },
    staticShared: { labels: ["Static SMem", "StcSMem"], unit: "B" },
    dynamicShared: { labels: ["Dynamic SMem", "DymSMem"], unit: "B" },
  };
  if (dialect.delimiter === ",") context.collector.style.learn("point");
  return {
    form: `${tool}-trace`,
    tool,
    view: header.signature,
    leastCells: name + 1,
    firstCell: /^(?:[num]?s|\d[\d.,e+]*)$/i,
    lastLine: NSYS_TABLE_END,
    prefilter: wantedColumns({ ...dialect, quoted: false }, header.width, [], header.width),
    row: timingRows(header, context, mapping, (cells) => /\d/.test(cells[grid] ?? "")),
  };
};
