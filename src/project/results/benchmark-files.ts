import { posix } from "node:path";
import { constants, gunzipSync } from "node:zlib";
import { startsBenchmarkFile } from "../../input/benchmarks/signature.js";
import { fileBytes } from "../../input/text/bytes.js";
import { decoderFor } from "../../input/text/lines.js";
import { traceForm } from "../../input/trace-form.js";
import type { ProjectFiles } from "../files.js";

const START_BYTES = 8192;
const UNPACKED_START = { finishFlush: constants.Z_SYNC_FLUSH };

/** A data folder may hold any JSON, so only what starts like a benchmark tool's, or a trace, is taken without being named. */
export function jsonFilesAmong(files: ProjectFiles, folder: string, names: string[], withTraces: boolean): string[] {
  return names.filter((name) => {
    if (!/(?<!\.trace)\.json(?:\.gz)?$/i.test(name)) return false;
    try {
      const [first = new Uint8Array()] = fileBytes(files.locate(posix.join(folder, name)));
      const start = first[0] === 0x1f ? gunzipSync(first.subarray(0, START_BYTES), UNPACKED_START) : first;
      const text = decoderFor(start).decode(start.subarray(0, START_BYTES));
      return startsBenchmarkFile(text) || (withTraces && traceForm(text) !== undefined);
    } catch {
      // Reading it as a capture says what is wrong with it.
      return true;
    }
  });
}
