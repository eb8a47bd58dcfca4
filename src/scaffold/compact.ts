import { appendFileSync } from "node:fs";
import { hostname } from "node:os";
import { knownAs } from "../metrics/lookup.js";
import type { Bytes } from "../read/bytes.js";
import { parseRow } from "../read/csv.js";
import { eachLine } from "../read/lines.js";
import { allColumns } from "../read/prefilter.js";
import { withoutPrivateParts } from "../support/privacy.js";

const PRIVATE_COLUMNS = ["Host Name", "Process Name"];
const BATCH_CHARACTERS = 1 << 20;

function isKept(heading: string, allMetrics: boolean): boolean {
  if (!heading.includes("_") || heading.includes("_Range:")) return !PRIVATE_COLUMNS.includes(heading);
  return (
    heading === "device__attribute_display_name" ||
    knownAs(heading).length > 0 ||
    (allMetrics && !heading.startsWith("device__attribute"))
  );
}

/** Writes a raw page that is fit to commit: the columns we read, the profiler's warnings, and no host or home folder. */
export async function writeCompact(rawPage: Bytes, target: string, allMetrics: boolean): Promise<void> {
  let columns: number[] | undefined;
  let batch = "";
  appendFileSync(target, "", { flag: "wx" });
  const take = (line: string): void => {
    if (/^==(?:WARNING|ERROR)==/.test(line)) batch += `${withoutPrivateParts(line, [hostname()])}\n`;
    const cells = line.startsWith('"') ? (allColumns(line) ?? parseRow(line, ",")) : null;
    if (!cells) return;
    const isHeader = cells[0] === "ID";
    if (isHeader) columns = cells.flatMap((heading, at) => (isKept(heading, allMetrics) ? [at] : []));
    const kept = columns
      ?.map((at) => cells[at] ?? "")
      .map((cell) => (!isHeader && /[\\/]/.test(cell) ? withoutPrivateParts(cell) : cell));
    if (kept) batch += `${kept.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",")}\n`;
    if (batch.length < BATCH_CHARACTERS) return;
    appendFileSync(target, batch);
    batch = "";
  };
  take(await eachLine(rawPage, take));
  appendFileSync(target, batch);
}
