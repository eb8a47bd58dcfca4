import type { MetricId } from "../gpu/metrics.js";
import type { Column } from "./catalog.js";
import type { Header } from "./csv/header.js";
import type { Context, CsvForm, RowReader } from "./form.js";
import { identityReader } from "./identity.js";

/** A figure's headings in this form, and its unit when neither the header nor a row of units gives one. */
type Mapping = Partial<Record<MetricId, { labels: string[]; unit?: string }>>;

// Copies, and the totals that people add in a spreadsheet.
const NOT_A_KERNEL = /^\[(?:CUDA|Unified) |^mem(?:cpy|set)(?:$|[A-Z\d])|^(?:Grand )?(?:Total|TOTAL):?$/;

/** The older tools share one shape: a row per kernel or launch, among rows that are not kernels. */
function timingRows(
  header: Header,
  { collector, log }: Context,
  mapping: Mapping,
  isKernel: (cells: string[]) => boolean = () => true,
): (cells: string[]) => void {
  const identity = identityReader(header, log);
  const choose = (units: string[]): [number, Column | null][] =>
    Object.entries(mapping).flatMap(([id, { labels, unit = "" }]) => {
      const at = header.find(...labels);
      // Unlike ncu, nvprof means 1,024 bytes by KB.
      const printed = units[at]?.trim().replace(/^([KM])B$/, "$1iB") || header.headings[at]?.unit || unit;
      return at < 0 ? [] : [[at, collector.catalog.columnFor(id as MetricId, printed)]];
    });
  let columns: [number, Column | null][] | undefined;
  // In columns, nsys cuts long names short, and different kernels then read the same.
  let cutNames = 0;
  const numberedIfCut = (name: string): string =>
    name.endsWith("…") && header.has("Instances") ? `${name} (${++cutNames})` : name;
  return (cells) => {
    const name = cells[identity.nameColumn]?.trim() ?? "";
    columns ??= choose(name === "" ? cells : []);
    if (name === "" || NOT_A_KERNEL.test(name) || !isKernel(cells)) return;
    const launch = identity.read(cells);
    // A trace ends each name with a launch number, and names the GPU as `GeForce GTX 1080 (0)`.
    const gpu = /^(.+) \(\d+\)$/.exec(launch.device)?.[1] ?? "";
    const draft = collector.begin({ ...launch, name: numberedIfCut(launch.name.replace(/ \[\d+\]$/, "")), gpu });
    for (const [at, column] of columns) collector.add(draft, column, cells[at] ?? "");
    collector.end(draft);
  };
}

const summary = (unit?: string): Mapping => ({
  summedDuration: { labels: ["Total Time", "Time"], ...(unit && { unit }) },
  shortest: { labels: ["Min", "Minimum"], ...(unit && { unit }) },
  longest: { labels: ["Max", "Maximum"], ...(unit && { unit }) },
});

// `nsys stats` prints one table after another.
const NSYS_TABLE_END =
  /^\s*"?(?:Time ?\(%\)|Total \(|Start \(|Processing |Running |Exporting |Generating |\*\* |\[\d+\/\d+\])/;

export const nsysSummary: CsvForm = (header, context) => {
  const category = header.find("Category");
  if (
    !header.has("Instances") ||
    header.find("Total Time", "Time") < 0 ||
    !(header.has("Name") || header.has("Category", "Operation"))
  )
    return null;
  const unit = header.headings[header.find("Total Time", "Time")]?.unit || "ns";
  return {
    form: "nsys-summary",
    tool: "nsys",
    leastCells: header.width,
    firstCell: /^\d[\d.,]*%?$/,
    lastLine: NSYS_TABLE_END,
    row: timingRows(header, context, summary(unit), (cells) => category < 0 || /KERNEL/i.test(cells[category] ?? "")),
  };
};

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
      summary(),
      (cells) => wanted && (type < 0 || /^GPU activities/i.test(cells[type] ?? "")),
    ),
  };
};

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
