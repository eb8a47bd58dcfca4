import { gzipSync } from "node:zlib";
import type { Bytes } from "../../input/text/bytes.js";
import { eachLine } from "../../input/text/lines.js";
import { Draft } from "../../project/whole-file.js";

const BATCH_CHARACTERS = 1 << 22;

/** Writes each line as `rewrite` gives it, or not at all for null. The copy is UTF-8, and gzipped if its name says so. */
export async function copyLines(
  source: Bytes,
  target: string,
  rewrite: (line: string) => string | null,
): Promise<void> {
  const draft = new Draft(target);
  let batch = "";
  const flush = (): void => {
    // Gzip members that follow one another read as one file.
    draft.append(/\.gz$/i.test(target) ? gzipSync(batch) : batch);
    batch = "";
  };
  const take = (line: string, ending = "\n"): void => {
    if (batch.length >= BATCH_CHARACTERS) flush();
    const rewritten = rewrite(line);
    if (rewritten !== null) batch += rewritten + ending;
  };
  try {
    take(await eachLine(source, take), "");
    flush();
    draft.finish();
  } finally {
    draft.discard();
  }
}
