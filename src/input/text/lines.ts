import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../../support/errors.js";
import { LIMITS } from "../limits.js";
import type { Bytes } from "./bytes.js";

export function decoderFor(start: Uint8Array, options?: { fatal: boolean }): InstanceType<typeof TextDecoder> {
  return new TextDecoder(getBOMEncoding(start) ?? "utf-8", options);
}

/** Calls `onLine` for each line, whatever the line ending, and returns what follows the last ending. */
export async function eachLine(bytes: Bytes, onLine: (line: string) => void): Promise<string> {
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let rest = "";
  let afterReturn = false;
  for await (const chunk of bytes) {
    decoder ??= decoderFor(chunk);
    let text = decoder.decode(chunk, { stream: true });
    if (text === "") continue;
    if (afterReturn && text.startsWith("\n")) text = text.slice(1);
    afterReturn = text.endsWith("\r");
    if (text.includes("\r")) text = text.replaceAll("\r\n", "\n").replaceAll("\r", "\n");
    let start = 0;
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", start)) {
      onLine(start === 0 ? rest + text.slice(0, end) : text.slice(start, end));
      start = end + 1;
    }
    rest = start === 0 ? rest + text : text.slice(start);
    if (rest.length > LIMITS.lineLength) {
      throw new InputError(`a line is over the limit of ${LIMITS.lineLength} characters; this is not a capture`);
    }
  }
  return rest + (decoder?.decode() ?? "");
}
