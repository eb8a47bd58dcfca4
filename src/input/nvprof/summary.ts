import type { CsvForm } from "../form.js";
import { summaryColumns, timingRows } from "../timing-rows.js";

const API_CALL = /^cu(?:da)?[A-Z]\w+$/;

export const nvprofSummary: CsvForm = (header, context, { delimiter }) => {
  if (!header.has("Time", "Calls", "Avg", "Name")) return null;
  const [type, name] = [header.find("Type"), header.find("Name")];
  // nvprof follows its table with others of the same shape, for API calls and for each NVTX range.
  let repeats = /API calls|NVTX|Range|Domain|Thread/.test(context.log.heading);
  let latestType = "GPU activities";
  if (delimiter !== ";") context.collector.style.learn("point");

  function isKernel(cells: string[]): boolean {
    // As text, only the first row of each type names it.
    latestType = cells[type]?.trim() || latestType;
    repeats ||= latestType === "Range";
    return !repeats && /^GPU activities/i.test(latestType) && (type >= 0 || !API_CALL.test(cells[name]?.trim() ?? ""));
  }

  return {
    form: "nvprof-summary",
    tool: "nvprof",
    view: "summary",
    leastCells: header.width,
    firstCell: /^(?:GPU activities|API calls|%|[\d.]*)$/,
    lastLine: /^"?Device"?,|^\s*(?:Count +Avg Size|Invocations +(?:Metric|Event))/,
    row: timingRows(header, context, summaryColumns(), isKernel),
  };
};
