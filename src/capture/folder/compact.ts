import { knownAs } from "../../gpu/metric-names.js";
import { allColumns } from "../../input/csv/fast-path.js";
import { parseRow } from "../../input/csv/parse.js";
import type { Bytes } from "../../input/text/bytes.js";
import { withoutPrivateParts } from "../../support/privacy.js";
import { copyLines } from "./copy-lines.js";

const PRIVATE_COLUMNS = ["Host Name", "Process Name"];

function isSpareAttribute(heading: string): boolean {
  return (
    heading.startsWith("device__attribute") &&
    heading !== "device__attribute_display_name" &&
    knownAs(heading).length === 0
  );
}

/**
 * Writes a raw page that is fit to commit: every counter and the profiler's warnings, with each line passed through
 * `clean`. The device's constants repeat in every row, so only a gzipped page keeps those that nothing reads.
 */
export async function writeCompact(rawPage: Bytes, target: string, clean: (line: string) => string): Promise<void> {
  const isKept = (heading: string): boolean =>
    !PRIVATE_COLUMNS.includes(heading) && (target.endsWith(".gz") || !isSpareAttribute(heading));
  let columns: number[] | undefined;
  await copyLines(rawPage, target, (line) => {
    if (/^==(?:WARNING|ERROR)==/.test(line)) return withoutPrivateParts(clean(line));
    const cells = line.startsWith('"') ? (allColumns(line) ?? parseRow(line, ",")) : null;
    if (cells?.[0] === "ID") columns = cells.flatMap((heading, at) => (isKept(heading) ? [at] : []));
    if (!cells || !columns) return null;
    return clean(columns.map((at) => `"${(cells[at] ?? "").replaceAll('"', '""')}"`).join(","));
  });
}
