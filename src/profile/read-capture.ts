import { startsBenchmarkFile } from "../input/benchmarks/signature.js";
import { ANY_HEADER as SOURCE_HEADER } from "../input/ncu/source-page/columns.js";
import type { Source } from "../input/read-launches.js";
import { peeked, unpacked } from "../input/text/bytes.js";
import { decoderFor } from "../input/text/lines.js";
import { traceForm } from "../input/trace-form.js";
import type { BenchmarkFile } from "../model/benchmark.js";
import type { SourcePage } from "../model/code.js";
import type { Run } from "../model/run.js";
import { asInputError } from "../support/errors.js";
import { type ReadOptions, readRun } from "./read-run.js";

export type Capture = Run | SourcePage | BenchmarkFile;

const START_BYTES = 8192;

export function isRun(capture: Capture): capture is Run {
  return "kernels" in capture;
}

/** Chooses the reader from the file's first bytes. */
export async function readCapture(source: Source, options: ReadOptions = {}): Promise<Capture> {
  const { first, whole, close } = await peeked(unpacked(source.bytes, source.exportReport)).catch((error: unknown) => {
    throw asInputError(error, source.name);
  });
  try {
    const start = first ? decoderFor(first).decode(first.subarray(0, START_BYTES)) : "";
    const form = traceForm(start);
    if (form) {
      const { traceReader } = await import("../input/trace-launches.js");
      return await readRun({ ...source, bytes: whole }, options, traceReader(form));
    }
    if (startsBenchmarkFile(start))
      return await (await import("../input/benchmarks/read-benchmarks.js")).readBenchmarks(source.name, whole);
    if (!SOURCE_HEADER.test(start)) return await readRun({ name: source.name, bytes: whole }, options);
    return await (await import("../input/ncu/source-page/read-source-page.js")).readSourcePage(source.name, whole);
  } finally {
    await close();
  }
}
