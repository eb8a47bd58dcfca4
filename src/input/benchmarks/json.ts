// The tools' fields differ from version to version, so each is looked up and none is assumed.
import { InputError } from "../../support/errors.js";
import { lineAt } from "../../support/text.js";
import type { Bytes } from "../text/bytes.js";
import { decoderFor } from "../text/lines.js";

export type Fields = Record<string, unknown>;

const MOST_BYTES = 500_000_000;
/** Google Benchmark and Python write these where JSON has no number. A string is matched only to be passed over. */
const NOT_A_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\b(?:nan|inf(?:inity)?)\b(?:\(ind\))?)/gi;

async function textIn(bytes: Bytes): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > MOST_BYTES)
      throw new InputError(`a benchmark file may have ${MOST_BYTES / 1e6} MB; save it without its samples`);
    chunks.push(Buffer.from(chunk));
  }
  const whole = Buffer.concat(chunks);
  return decoderFor(whole).decode(whole);
}

export async function jsonIn(bytes: Bytes): Promise<Fields> {
  const text = await textIn(bytes);
  try {
    return JSON.parse(text);
  } catch {
    return parsed(text.replace(NOT_A_NUMBER, (match, bare) => (bare ? "null" : match)));
  }
}

function parsed(text: string): Fields {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = Number(/position (\d+)/.exec(String(error))?.[1] ?? text.length);
    throw new InputError(
      position < text.trimEnd().length
        ? "this benchmark file is not valid JSON here. Have the tool write it to a file of its own, apart from other output."
        : "this benchmark file is cut off or damaged, as when its program crashes. Run it again.",
      undefined,
      position < text.length ? lineAt(text, position) : undefined,
    );
  }
}

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

/** The items of a list or, as early nvbench wrote them, of a map from their names. */
export function itemsOf(value: unknown): Fields[] {
  if (Array.isArray(value)) return value.map(fieldsOf);
  return Object.entries(fieldsOf(value)).map(([name, item]) => ({ name, ...fieldsOf(item) }));
}

export function textOf(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim()) || (typeof value === "number" ? String(value) : undefined);
}

/** Times, counts and rates are above zero. nvbench writes them as text. */
export function amountOf(value: unknown, scale = 1): number | undefined {
  const amount = typeof value === "number" || typeof value === "string" ? Number(value) * scale : 0;
  return amount > 0 && Number.isFinite(amount) ? amount : undefined;
}

export const NS_IN_SECOND = 1e9;
