import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { fileBytes } from "../../input/text/bytes.js";
import { traceText } from "../../input/trace-file.js";
import type { Run } from "../../model/run.js";
import type { Trace } from "../../model/trace.js";
import { readCapture } from "../../profile/read-capture.js";
import { writeWhole } from "../../project/whole-file.js";
import { timelineOf } from "../../timeline/timeline.js";
import { Cleaner } from "./cleaner.js";

/** TensorBoard's handler names a trace after the host and the process. */
const HOST_AND_PROCESS = /^.+_\d+\.(\d{10,})(?=\.pt$)/;

export function traceFileName(path: string): string {
  const stem = basename(path).replace(/(?:\.trace)?\.(?:json|sqlite3?|db|nsys-rep|qdrep)(?:\.gz)?$/i, "");
  return `${stem.replace(HOST_AND_PROCESS, "run$1").replace(/\.pt$/, "")}.trace.json.gz`;
}

/** Keeps only what a page is made from. Operators and functions are most of a trace, and only some steps' are read. */
export function storeTrace(run: Run, target: string): void {
  const trace = run.trace as Trace;
  const clean = new Cleaner().textOf(run);
  writeWhole(target, gzipSync(traceText(trace, trace.detail(...timelineOf(trace).examined), clean)));
}

/** Stores a report of nsys, or its SQLite export. */
export async function storeNsysReport(path: string, target: string): Promise<Run> {
  const run = (await readCapture({ name: path, path, bytes: fileBytes(path), exportReport: () => [] })) as Run;
  storeTrace(run, target);
  return run;
}
