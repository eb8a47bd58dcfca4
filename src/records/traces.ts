import type { TracedDigest } from "../history/trace.js";
import type { DocRecord } from "./records.js";

/** The records that history can use. Hand-written digests and pages of the first record version have no trace. */
export function tracedDigests(records: DocRecord[]): TracedDigest[] {
  return records.flatMap(({ number, path, date, trace }) =>
    number && date && trace ? [{ number, path, date, trace }] : [],
  );
}
