import { closeSync, openSync, readSync } from "node:fs";
import { InputError } from "../../support/errors.js";
import { EXPORT_COMMAND } from "../refusal.js";

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

// Larger chunks become large objects on V8's heap, which measured slower.
const CHUNK_BYTES = 1 << 16;

/** Each chunk is valid until the next is asked for: one buffer serves them all. */
export function* fileBytes(path: string, onProgress?: (bytesRead: number) => void): Generator<Uint8Array> {
  const descriptor = openSync(path, "r");
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    for (let total = 0; ; ) {
      const size = readSync(descriptor, chunk);
      if (size === 0) return;
      total += size;
      onProgress?.(total);
      yield chunk.subarray(0, size);
    }
  } finally {
    closeSync(descriptor);
  }
}

// A `.ncu-repz` is a report in a Zstandard frame.
const REPORT_SIGNATURES = ["NVR\0", "(\xb5/\xfd"];

async function* gunzipped(bytes: Bytes): AsyncGenerator<Uint8Array> {
  const [{ pipeline }, { createGunzip }] = await Promise.all([import("node:stream"), import("node:zlib")]);
  async function* copies(): AsyncGenerator<Uint8Array> {
    for await (const chunk of bytes) yield Buffer.from(chunk);
  }
  // A failure destroys the last stream, so it reaches whoever is reading.
  yield* pipeline(copies(), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
}

/** The first chunk, and all the bytes from their start. `close` lets go of a source that was not read to its end. */
export async function peeked(bytes: Bytes): Promise<{ first: Uint8Array | undefined; whole: Bytes; close(): unknown }> {
  const chunks = Symbol.asyncIterator in bytes ? bytes[Symbol.asyncIterator]() : bytes[Symbol.iterator]();
  const start = await chunks.next();
  async function* whole(): AsyncGenerator<Uint8Array> {
    for (let next = start; !next.done; next = await chunks.next()) yield next.value;
  }
  return { first: start.done ? undefined : start.value, whole: whole(), close: () => chunks.return?.(undefined) };
}

/** Shows `choose` how the bytes start, as Latin-1, and gives what it makes of them all. */
async function* byStart(bytes: Bytes, choose: (start: string, whole: Bytes) => Bytes): AsyncGenerator<Uint8Array> {
  const { first, whole, close } = await peeked(bytes);
  try {
    if (first) yield* choose(Buffer.from(first.subarray(0, 2000)).toString("latin1"), whole);
  } finally {
    await close();
  }
}

function asText(start: string, whole: Bytes, exportReport?: () => Bytes): Bytes {
  if (!REPORT_SIGNATURES.some((signature) => start.startsWith(signature))) return whole;
  if (exportReport) return exportReport();
  throw new InputError(`this is a binary ncu report. Export it and use the CSV: ${EXPORT_COMMAND}`);
}

/** The bytes of the text inside: gzip is unpacked, a binary report goes to `exportReport`, and text stays as it is. */
export function unpacked(bytes: Bytes, exportReport?: () => Bytes): AsyncGenerator<Uint8Array> {
  return byStart(bytes, (start, whole) =>
    start.startsWith("\x1f\x8b") ? byStart(gunzipped(whole), asText) : asText(start, whole, exportReport),
  );
}
