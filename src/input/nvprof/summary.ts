import type { Context, CsvForm } from "../form.js";
import { summaryColumns, timingRows } from "../timing-rows.js";

/** nvprof follows its table with others of the same shape, for API calls and for each NVTX range. */
export function isNvprofKernelTable({ log }: Context): boolean {
  return !/API calls|NVTX|Range|Domain|Thread/.test(log.heading);
}

export const nvprofSummary: CsvForm = (header, context) => {
  if (!header.has("Time", "Calls", "Avg", "Name")) return null;
  const type = header.find("Type");
  const wanted = isNvprofKernelTable(context);
  context.collector.style.learn("point");
  return {
    form: "nvprof-summary",
    tool: "nvprof",
    leastCells: header.width,
    firstCell: /^(?:GPU activities|API calls|%|[\d.]*)$/,
    lastLine: /^"Device","Count"/,
    row: timingRows(
      header,
      context,
      summaryColumns(),
      (cells) => wanted && (type < 0 || /^GPU activities/i.test(cells[type] ?? "")),
    ),
  };
};
