import type { Launch } from "../model/launch.js";
import type { CaptureFacts } from "../model/run.js";
import { present, remember } from "../support/collections.js";
import { asInputError, InputError } from "../support/errors.js";
import { detached } from "../support/text.js";
import type { Catalog } from "./catalog.js";
import { Collector } from "./collector.js";
import { findTable } from "./find-table.js";
import type { Table } from "./form.js";
import { ProfilerLog } from "./log.js";
import { LooseLines } from "./ncu/kernel-line.js";
import { startsTextPage, TextPage } from "./ncu/text-page.js";
import { refusalReason } from "./refusal.js";
import { type Bytes, unpacked } from "./text/bytes.js";
import { eachLine } from "./text/lines.js";
import { NumberStyle } from "./text/number-style.js";
import type { DecimalMark } from "./text/numbers.js";
import { asPrinted, uncoloured, writerOf } from "./text/pasted.js";

export interface Source {
  /** What errors call it. */
  name: string;
  bytes: Bytes;
  /** Where the bytes lie, so that a file can be refused by its size. */
  path?: string | undefined;
  /** Gives the CSV of a binary report. Without it, such a report is refused. */
  exportReport?: () => Bytes;
}

// How much of the text is kept, to say what a file without a table is.
const PREAMBLE_CHARACTERS = 200_000;

/** Streams a capture of any form to `emit`, one launch at a time. */
export async function readLaunches(
  source: Source,
  catalog: Catalog,
  decimal: DecimalMark | undefined,
  emit: (launch: Launch) => void,
): Promise<CaptureFacts> {
  const log = new ProfilerLog();
  const collector = new Collector(catalog, new NumberStyle(decimal), emit);
  const context = { collector, log };
  const loose = new LooseLines();
  const filled: Table[] = [];
  const byWriter = new Map<string, [number, string][] | null>();
  let table = null as Table | null;
  let hadHeader = false;
  let preamble = "";

  function endTable(unended: boolean): void {
    table?.end(unended);
    if (collector.endTable() > 0 && table) filled.push(table);
  }

  function startTable(next: Table): void {
    endTable(false);
    hadHeader = true;
    const [first = next] = filled;
    // A summary and a trace show the same launches, and another tool's times cannot be added to these.
    table = first.tool === next.tool && first.view === next.view ? next : null;
    if (!table) log.note({ id: "other-tables" });
  }

  /** Processes that share a log take turns in it, in the middle of each other's tables. All but the first must wait. */
  function waits(given: string): boolean {
    const writer = writerOf(given);
    if (writer === undefined) return false;
    const lines = remember(byWriter, detached(writer), () => (byWriter.size === 0 ? null : []));
    lines?.push([collector.line, detached(given)]);
    return lines !== null;
  }

  function takeOther(given: string): void {
    const line = asPrinted(given);
    if ((line !== given && table?.takePlain?.(line)) || log.take(line)) return;
    const next = findTable(line, context);
    if (next) startTable(next);
    else takeContent(line);
  }

  function takeContent(line: string): void {
    if (preamble.length < PREAMBLE_CHARACTERS) preamble += `${line.slice(0, 2000)}\n`;
    if (!(table instanceof TextPage)) {
      if (startsTextPage(line, table !== null)) startTable(new TextPage(context, loose));
      else loose.add(line);
    }
    table?.take(line);
  }

  function takeLine(given: string): void {
    const line = uncoloured(given);
    collector.line++;
    if (!table?.takePlain?.(line) && !waits(line)) takeOther(line);
  }

  try {
    const rest = await eachLine(unpacked(source.bytes, source.exportReport), takeLine);
    if (rest !== "") takeLine(rest);
    for (const [number, line] of present([...byWriter.values()]).flat()) {
      collector.line = number;
      takeOther(line);
    }
    endTable(rest !== "");
    collector.finish();
  } catch (error) {
    throw asInputError(error, source.name, collector.line || undefined);
  }
  const [first] = filled;
  if (!first) throw new InputError(refusalReason(log, preamble, hadHeader), source.name);
  if (filled.length > 1) log.note({ id: "several-tables", count: filled.length });
  if (first.form === "nvtx-summary") log.note({ id: "ranges-only" });
  if (collector.inUnknownUnits.size > 0)
    log.note({ id: "unknown-units", metrics: [...collector.inUnknownUnits].slice(0, 5) });
  if (first.tool === "nsys" && /\bcu(?:da)?GraphLaunch/.test(preamble)) log.note({ id: "graph-launches" });
  if (collector.lacksEveryCounter) log.note({ id: "all-missing" });
  return {
    form: first.form,
    tool: first.tool,
    settings: log.settings,
    hosts: [...log.hosts],
    programs: [...log.programs],
    passes: log.passes,
    // Two tables have no clock in common.
    trace:
      filled.length === 1 && first.form === "nsys-trace" ? log.traces.find(({ work }) => work.length > 0) : undefined,
    notices: [...log.messages(), ...log.notes.values()],
  };
}
