import { structuredPatch } from "diff";
import { withoutRecord } from "../records/page-record.js";
import { withoutStamp } from "../records/stamp.js";
import { clip } from "../support/text.js";
import type { PlannedFile } from "./planned-file.js";

const MOST_LINES = 12;

const readable = (page: string): string => withoutRecord(withoutStamp(page));

/** The first lines that a build would change in a page, and where they start. */
export function shortDiff({ path, current, content }: PlannedFile): { line: number; lines: string[] } {
  if (current === null || typeof content !== "string" || !path.endsWith(".md")) return { line: 1, lines: [] };
  const hunks =
    structuredPatch(path, path, readable(current), readable(content), "", "", {
      context: 0,
      maxEditLength: 2000,
    })?.hunks ?? [];
  const lines = hunks.flatMap((hunk) => hunk.lines).filter((line) => line.length > 1);
  if (readable(current) === readable(content)) lines.push("Only its record changes, as its inputs did.");
  const more = lines.length > MOST_LINES ? [`… and ${lines.length - MOST_LINES} more lines`] : [];
  return {
    line: hunks[0]?.oldStart ?? 1,
    lines: [...lines.slice(0, MOST_LINES).map((line) => clip(line, 200)), ...more],
  };
}
