import { createWriteStream } from "node:fs";
import { resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { exportedPage } from "../../input/ncu/binary-report.js";
import type { Session } from "../../input/ncu/session.js";
import { fileBytes } from "../../input/text/bytes.js";
import type { DecimalMark } from "../../input/text/numbers.js";
import type { SourcePage } from "../../model/code.js";
import { type Capture, isRun, readCapture } from "../../profile/read-capture.js";
import { restOfReport } from "../../study/saved-report.js";

/** A file that `new` was given, once it is known to be readable. */
export interface GivenFile {
  path: string;
  capture: Capture;
  /** For a binary report: where its raw page was exported to, and its other pages. */
  report: { rawPage: string; session: Session; source: SourcePage | null } | null;
}

/** A binary report's raw page goes to `rawPage`, so that ncu exports it only once. */
export async function readGiven(path: string, rawPage: string, decimal: DecimalMark | undefined): Promise<GivenFile> {
  let isReport = false;
  async function* exportReport(): AsyncGenerator<Uint8Array> {
    isReport = true;
    await pipeline(exportedPage(resolve(path), "raw"), createWriteStream(rawPage));
    yield* fileBytes(rawPage);
  }
  const capture = await readCapture({ name: path, path, bytes: fileBytes(path), exportReport }, { decimal });
  const report = isReport && isRun(capture) ? { rawPage, ...(await restOfReport(resolve(path), capture)) } : null;
  return { path, capture, report };
}
