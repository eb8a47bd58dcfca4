import type { Launch } from "../model/launch.js";
import type { Notice } from "../model/notice.js";
import type { CaptureFacts } from "../model/run.js";
import { asInputError, InputError } from "../support/errors.js";
import type { Catalog } from "./catalog.js";
import { Collector } from "./collector.js";
import { findTable } from "./find-table.js";
import type { Table } from "./form.js";
import { ProfilerLog } from "./log.js";
import { startsTextPage, TextPage } from "./ncu/text-page.js";
import { refusalReason } from "./refusal.js";
import { type Bytes, unpacked } from "./text/bytes.js";
import { eachLine } from "./text/lines.js";
import { NumberStyle } from "./text/number-style.js";
import type { DecimalMark } from "./text/numbers.js";

export interface Source {
  /** What errors call it. */
  name: string;
  bytes: Bytes;
  /** Gives the CSV of a binary report. Without it, such a report is refused. */
  exportReport?: () => Bytes;
}

const START_CHARACTERS = 2000;

/** Streams a capture of any form to `emit`, one launch at a time. */
export async function readLaunches(
  source: Source,
  catalog: Catalog,
  decimal: DecimalMark | undefined,
  emit: (launch: Launch) => void,
): Promise<CaptureFacts> {
  const log = new ProfilerLog();
  const filled = new Set<Table>();
  let table = null as Table | null;
  let start = "";
  const collector = new Collector(catalog, new NumberStyle(decimal), (launch) => {
    if (table) filled.add(table);
    emit(launch);
  });
  const context = { collector, log };

  function takeLine(line: string): void {
    collector.line++;
    if (table?.takePlain?.(line) || log.take(line)) return;
    const next =
      findTable(line, context) ?? (!(table instanceof TextPage) && startsTextPage(line) ? new TextPage(context) : null);
    if (next) {
      table?.end(false);
      table = next;
      if (!(next instanceof TextPage)) return;
    }
    if (table) table.take(line);
    else if (start.length < START_CHARACTERS) start += `${line.slice(0, START_CHARACTERS)}\n`;
  }

  try {
    const rest = await eachLine(unpacked(source.bytes, source.exportReport), takeLine);
    if (rest !== "") takeLine(rest);
    table?.end(rest !== "");
    collector.finish();
  } catch (error) {
    throw asInputError(error, source.name, collector.line || undefined);
  }
  const [first] = filled;
  if (!first) throw new InputError(refusalReason(log, start, table !== null), source.name);
  const joined: Notice[] = filled.size > 1 ? [{ id: "several-tables", count: filled.size }] : [];
  if (log.endsInTable) joined.push({ id: "open-table" });
  if (first.form === "nvtx-summary") joined.push({ id: "ranges-only" });
  return {
    form: first.form,
    tool: first.tool,
    settings: log.settings,
    hosts: [...log.hosts],
    programs: [...log.programs],
    passes: log.passes,
    notices: [...log.notices(), ...joined],
  };
}
