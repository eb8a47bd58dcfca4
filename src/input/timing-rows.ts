import type { MetricId } from "../gpu/metrics.js";
import type { Column } from "./catalog.js";
import type { Header } from "./csv/header.js";
import type { Context } from "./form.js";
import { identityReader } from "./identity.js";

/** A figure's headings in this form, and its unit when neither the header nor a row of units gives one. */
export type Mapping = Partial<Record<MetricId, { labels: string[]; unit?: string }>>;

// Copies, and the totals that people add in a spreadsheet.
const NOT_A_KERNEL = /^\[(?:CUDA|Unified) |^mem(?:cpy|set)(?:$|[A-Z\d])|^(?:Grand )?(?:Total|TOTAL):?$/;

/** The older tools share one shape: a row per kernel or launch, among rows that are not kernels. */
export function timingRows(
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

export const summaryColumns = (unit?: string): Mapping => ({
  summedDuration: { labels: ["Total Time", "Time"], ...(unit && { unit }) },
  shortest: { labels: ["Min", "Minimum"], ...(unit && { unit }) },
  longest: { labels: ["Max", "Maximum"], ...(unit && { unit }) },
});
