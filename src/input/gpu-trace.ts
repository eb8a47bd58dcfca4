import { memoised } from "../support/text.js";
import { wantedColumns } from "./csv/fast-path.js";
import type { CsvForm } from "./form.js";
import { gpuTraceWork } from "./nsys/gpu-trace-work.js";
import { NSYS_TABLE_END } from "./nsys/summary.js";
import { type Mapping, timingRows } from "./timing-rows.js";

/**
 * nsys rounds shared memory to 1,000 bytes, which can lift it over a limit of occupancy. Those limits are whole KiB, so a
 * size that rounding cannot tell from a whole KiB is taken as that.
 */
const unrounded = memoised((cell) => {
  const megabytes = Number(cell.replace(",", ".").replace(/MB\s*$/, ""));
  if (!(megabytes > 0 && megabytes < 1)) return cell;
  const bytes = Math.round(megabytes * 1e6);
  const whole = Math.round(bytes / 1024) * 1024;
  return `${bytes % 1000 === 0 && Math.abs(whole - bytes) <= 500 ? whole : bytes} B`;
});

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
  const addKernel = timingRows(header, context, mapping, (cells) => /\d/.test(cells[grid] ?? ""));
  // Only `cuda_gpu_trace` lists copies too.
  const work = tool === "nsys" && header.has("Start", "Duration", "Name", "Bytes") ? gpuTraceWork(header) : null;
  if (work) context.log.traces.push(work.trace);
  const inMegabytes = [header.find("StcSMem"), header.find("DymSMem")].filter(
    (at) => at >= 0 && !/^[kb]|mib/i.test(header.headings[at]?.unit ?? ""),
  );
  return {
    form: `${tool}-trace`,
    tool,
    view: header.signature,
    leastCells: name + 1,
    firstCell: /^(?:[num]?s|\d[\d.,e+]*)$/i,
    lastLine: NSYS_TABLE_END,
    prefilter: wantedColumns({ ...dialect, quoted: false }, header.width, [], header.width),
    row(cells) {
      for (const at of inMegabytes) cells[at] = unrounded(cells[at] ?? "");
      addKernel(cells);
      work?.add(cells);
    },
    end: () => work?.end(),
  };
};
