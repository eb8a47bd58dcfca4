import { capabilityOfGpu } from "../gpu/architectures.js";
import type { MetricId } from "../gpu/metrics.js";
import { parseUnit } from "../gpu/units.js";
import type { Identity } from "../model/launch.js";
import { InputError } from "../support/errors.js";
import { memoised } from "../support/text.js";
import type { Column } from "./catalog.js";
import type { Header } from "./csv/header.js";
import type { Context } from "./form.js";
import { CUT_SHORT, requireWholeName } from "./kernel-name.js";
import { identityReader } from "./launch-columns.js";
import { tooManyCells } from "./refusal.js";
import { eitherReading, readNumber } from "./text/numbers.js";

/** A figure's headings in this form, and its unit when neither the header nor a row of units gives one. */
export type Mapping = Partial<Record<MetricId | "start", { labels: string[]; unit?: string }>>;

// Copies, and the totals that people add in a spreadsheet.
const NOT_A_KERNEL = /^\[(?:CUDA|Unified) |^mem(?:cpy|set)(?:$|[A-Z\d])|^(?:Grand )?(?:Total|TOTAL):?$/;
const WITH_OWN_UNIT = /^(.*\d)\s*([numµμ]?s|[KMG]?i?B)\s*$/;

/** Unlike ncu, nvprof means 1,024 bytes by KB. */
const binary = (unit: string): string => unit.trim().replace(/^([KM])B$/, "$1iB");

/** nvprof's text and the nsys GUI print a unit after each value. */
export function splitUnit(cell: string, unit: string): [string, string] {
  const match = cell.charCodeAt(cell.length - 1) > 57 ? WITH_OWN_UNIT.exec(cell) : null;
  return match ? [match[1] ?? "", binary(match[2] ?? "")] : [cell, unit];
}

/** A trace names the GPU as `GeForce GTX 1080 (0)`. */
const readDevice = memoised((text) => {
  const [, gpu = "", device = text] = /^(.+) \((\d+)\)$/.exec(text) ?? [];
  return { gpu, device, cc: capabilityOfGpu(gpu) };
});

/** The older tools share one shape: a row per kernel or launch, among rows that are not kernels. */
export function timingRows(
  header: Header,
  { collector, log }: Context,
  mapping: Mapping,
  isKernel: (cells: string[]) => boolean = () => true,
): (cells: string[]) => void {
  const identity = identityReader(header, log);
  const choose = (units: string[]): { id: string; at: number; unit: string }[] =>
    Object.entries(mapping).flatMap(([id, { labels, unit = "" }]) => {
      const at = header.find(...labels);
      return at < 0
        ? []
        : [{ id, at, unit: binary(units[at]?.replace(/^-$/, "") ?? "") || header.headings[at]?.unit || unit }];
    });
  let figures: ReturnType<typeof choose> | undefined;
  const cutNames = new Map<string, number>();

  /** nsys cuts long names short, so two rows of a summary that read the same are different kernels. */
  function numberedIfCut({ name, grid, block, device, process, range }: Identity): string {
    if (!CUT_SHORT.test(name)) return name;
    const key = [name, grid, block, device, process, range].join("\n");
    const count = (cutNames.get(key) ?? 0) + 1;
    cutNames.set(key, count);
    return count === 1 ? name : `${name} (${count})`;
  }

  return (cells) => {
    const name = cells[identity.nameColumn]?.trim() ?? "";
    figures ??= choose(name === "" && !/\d/.test(cells.join("")) ? cells : []);
    if (NOT_A_KERNEL.test(name) || !isKernel(cells)) return;
    if (name === "") {
      // A row of units has no name, and nor has a spreadsheet's row of totals, which has no average or start either.
      if (/\d/.test(cells[header.find("Avg", "Average", "KAvg", "Start")] ?? ""))
        throw new InputError("this row has no kernel name");
      return;
    }
    if (header.overflows(cells)) throw tooManyCells();
    requireWholeName(name);
    if (collector.style.mark === undefined) for (const cell of cells) collector.style.observe(readNumber(cell));
    const launch = identity.read(cells);
    const values: [Column | null, string][] = [];
    let startNs: number | undefined;
    for (const figure of figures) {
      const [text, unit] = splitUnit(cells[figure.at] ?? "", figure.unit);
      if (figure.id === "start") startNs = nanoseconds(text, unit);
      else values.push([collector.catalog.columnFor(figure.id as MetricId, unit), text]);
    }
    // A trace ends each name with a launch number.
    const own = mapping.start ? name.replace(/ ?\[\d+\]$/, "") : numberedIfCut(launch);
    const draft = collector.begin({ ...launch, ...readDevice(launch.device), name: own }, startNs);
    draft.hasStart = startNs !== undefined;
    for (const [column, text] of values) collector.add(draft, column, text);
    collector.end(draft);
  };
}

export function nanoseconds(text: string, unit: string): number | undefined {
  const [value, parsed] = [eitherReading(readNumber(text)), parseUnit(unit)];
  return value === undefined || parsed?.kind !== "time" ? undefined : value * parsed.scale;
}

export const summaryColumns = (unit = ""): Mapping => ({
  summedDuration: { labels: ["Total Time", "Time"], unit },
  shortest: { labels: ["Min", "Minimum"], unit },
  longest: { labels: ["Max", "Maximum"], unit },
});
