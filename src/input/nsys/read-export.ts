import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import spawn from "cross-spawn";
import type { Trace } from "../../model/trace.js";
import { InputError, systemCode } from "../../support/errors.js";
import { NSYS_COMMAND } from "../refusal.js";
import type { Bytes } from "../text/bytes.js";
import { TRACE_LIMITS, tooLarge } from "../trace-builder.js";
import { readSqlite } from "./read-sqlite.js";

const BY_HAND = `nsys export --type sqlite REPORT.nsys-rep, or for its kernels alone: ${NSYS_COMMAND}`;

function exportReport(report: string, target: string): void {
  const options = ["export", "--type", "sqlite", "--output", target, report];
  const { error, status } = spawn.sync("nsys", options, { stdio: "ignore" });
  if (error) {
    throw new InputError(
      `this is an Nsight Systems report, and nsys could not be started (${systemCode(error)}). ` +
        `Put nsys on the PATH, or export the report where it is installed: ${BY_HAND}`,
    );
  }
  if (status !== 0)
    throw new InputError(`nsys could not read this report; it may be from a newer nsys. To see why, run: ${BY_HAND}`);
}

/** SQLite needs a file, and writes a lock beside it. A private copy also serves for gzip and standard input. */
export async function readExport(bytes: Bytes, isReport: boolean): Promise<Trace> {
  const folder = mkdtempSync(join(tmpdir(), "ncu-digest-"));
  const [report, database] = [join(folder, "trace.nsys-rep"), join(folder, "trace.sqlite")];
  try {
    let size = 0;
    try {
      for await (const chunk of bytes) {
        size += chunk.length;
        if (size > TRACE_LIMITS.bytes) throw tooLarge();
        appendFileSync(isReport ? report : database, chunk);
      }
    } catch (error) {
      if (systemCode(error) !== "Z_BUF_ERROR") throw error;
    }
    if (isReport) exportReport(report, database);
    return readSqlite(database);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
