import type { CsvForm, RowReader } from "../form.js";
import { NSYS_COMMAND } from "../refusal.js";
import { type Mapping, summaryColumns, timingRows } from "../timing-rows.js";

// `nsys stats` prints one table after another.
export const NSYS_TABLE_END =
  /^[\s"|]*(?:Time ?\(%\)|Total(?: Time)? ?\(|Total +Operations|(?:API )?Start ?\(|PID\W+TID|(?:NVTX )?Range\W+Style|"?Device"?,|Processing |Running |Exporting |Generating |Using |\*\* |\[\d+\/\d+\])/;

const SUMMARY = { form: "nsys-summary", tool: "nsys", firstCell: /^\d[\d.,]*%?$/, lastLine: NSYS_TABLE_END } as const;

/** `cuda_gpu_kern_sum` and `cuda_gpu_kern_gb_sum`; also `cuda_gpu_sum`, where a category marks the kernels. */
export const nsysSummary: CsvForm = (header, context) => {
  const [category, total] = [header.find("Category"), header.find("Total Time", "Time")];
  const isNamed = header.find("Name", "Kernel Name") >= 0 || header.has("Category", "Operation");
  if (!header.has("Instances") || total < 0 || !isNamed) return null;
  const isKernel = (cells: string[]): boolean => category < 0 || /KERNEL/i.test(cells[category] ?? "");
  const row = timingRows(header, context, summaryColumns(header.headings[total]?.unit || "ns"), isKernel);
  return { ...SUMMARY, view: header.signature, leastCells: header.width, row };
};

/** `cuda_kern_exec_sum` times the call, the queue and the kernel. The kernel's columns start with K. */
export const nsysExecSummary: CsvForm = (header, context) => {
  if (!header.has("Count", "KAvg", "Kernel Name")) return null;
  const mapping: Mapping = {
    duration: { labels: ["KAvg"], unit: "ns" },
    shortest: { labels: ["KMin"], unit: "ns" },
    longest: { labels: ["KMax"], unit: "ns" },
  };
  return { ...SUMMARY, view: header.signature, leastCells: header.width, row: timingRows(header, context, mapping) };
};

/** `nvtx_kern_sum` lists a launch under every range around it, so it adds up only if no kernel is in two ranges. */
export const nsysRangeSummary: CsvForm = (header, context): RowReader | null => {
  if (!header.has("NVTX Range", "Kern Inst", "Total Time", "Kernel Name")) return null;
  const [range, name] = [header.find("NVTX Range"), header.find("Kernel Name")];
  const { collector, log } = context;
  const add = timingRows(header, context, summaryColumns("ns"));
  const rows: { cells: string[]; line: number }[] = [];

  function end(): void {
    const rangeOf = new Map(rows.map(({ cells }) => [cells[name], cells[range]]));
    if (rows.some(({ cells }) => rangeOf.get(cells[name]) !== cells[range])) {
      log.unreadTable = `this nsys table lists a launch under each NVTX range around it, so its times cannot be added up. Use: ${NSYS_COMMAND}`;
      return;
    }
    if (rows.length > 0 && rows.every(({ cells }) => cells[range]?.trim())) log.note({ id: "ranges-only" });
    const current = collector.line;
    for (const { cells, line } of rows) {
      collector.line = line;
      add(cells);
    }
    collector.line = current;
  }

  const row = (cells: string[]): void => void rows.push({ cells, line: collector.line });
  return { ...SUMMARY, view: header.signature, firstCell: /^(?!)/, leastCells: header.width, row, end };
};
