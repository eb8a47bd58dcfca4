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

function startsWith(chunk: Uint8Array, signature: string): boolean {
  return [...signature].every((character, at) => chunk[at] === character.charCodeAt(0));
}

async function* gunzipped(bytes: Bytes): AsyncGenerator<Uint8Array> {
  const [{ pipeline }, { createGunzip }] = await Promise.all([import("node:stream"), import("node:zlib")]);
  async function* copies(): AsyncGenerator<Uint8Array> {
    for await (const chunk of bytes) yield Buffer.from(chunk);
  }
  // A failure destroys the last stream, so it reaches whoever is reading.
  yield* pipeline(copies(), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
}

/** The bytes of the text inside: gzip is unpacked, and a binary report goes to `exportReport`. */
export async function* unpacked(bytes: Bytes, exportReport?: () => Bytes): AsyncGenerator<Uint8Array> {
  const chunks = (async function* (): AsyncGenerator<Uint8Array> {
    yield* bytes;
  })();
  try {
    const { done, value: first } = await chunks.next();
    if (done) return;
    const whole = (async function* (): AsyncGenerator<Uint8Array> {
      yield first;
      yield* chunks;
    })();
    if (startsWith(first, "\x1f\x8b")) yield* gunzipped(whole);
    else if (!startsWith(first, "NVR\0")) yield* whole;
    else if (exportReport) yield* exportReport();
    else throw new InputError(`this is a binary ncu report. Export it and use the CSV: ${EXPORT_COMMAND}`);
  } finally {
    await chunks.return(undefined);
  }
}
