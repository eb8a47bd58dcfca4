import type { PrintedNumber } from "../../support/printed-number.js";

export type DecimalMark = "point" | "comma";

export interface Reading {
  /** The value if the point is the decimal mark; undefined if the text rules that out. */
  point: number | undefined;
  comma: number | undefined;
}

// Spaces and apostrophes only ever group digits.
const SPACERS = /(?<=\d)[ '’\u00a0\u2009\u202f](?=\d{2,3}(?!\d))/g;
// A total over instances comes with their count or their list: `147,473 {55}`, `6,665 (33; 33)`.
const DECORATION = /^\(!\)\s*|\s+[{(].*$|\s*%$/g;
// Groups of two are Indian (20,16,924); the last group always has three digits.
const POINT = /^[+-]?(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d+)?(?:e[+-]?\d+)?$/i;
const COMMA = /^[+-]?(?:\d*|[1-9]\d{0,2}(?:\.\d{2,3})*\.\d{3})(?:,\d+)?(?:e[+-]?\d+)?$/i;

export const NOT_FINITE = /^[+-]?(?:nan|inf(?:inity)?)$/i;

function finite(text: string): number | undefined {
  const value = text === "" ? Number.NaN : Number(text);
  return Number.isFinite(value) ? value : undefined;
}

export function undecorated(text: string): string {
  // Only a list of instances is longer, and it is dropped.
  return text.trim().slice(0, 200).replace(DECORATION, "").replace(SPACERS, "").replace("−", "-");
}

/** As JavaScript writes it: without groups, and with a point. */
function digitsOf(bare: string, mark: DecimalMark): string {
  return mark === "point" ? bare.replaceAll(",", "") : bare.replaceAll(".", "").replace(",", ".");
}

/** Reads a number in both conventions. Only a text like `1,234` gives two different values. */
export function readNumber(text: string): Reading {
  const bare = undecorated(text);
  return {
    point: POINT.test(bare) ? finite(digitsOf(bare, "point")) : undefined,
    comma: COMMA.test(bare) ? finite(digitsOf(bare, "comma")) : undefined,
  };
}

/** The number with its printed digits, under one decimal mark. Checksums may be hexadecimal. */
export function printedNumber(text: string, mark: DecimalMark): PrintedNumber | undefined {
  const bare = undecorated(text);
  if (NOT_FINITE.test(bare)) return { value: Number.NaN, text: "NaN" };
  if (/^0x[\da-f]+$/i.test(bare)) return { value: Number(bare), text: bare };
  const reading = readNumber(text);
  const used = reading[mark] === undefined ? (provenMark(reading) ?? mark) : mark;
  const value = reading[used];
  return value === undefined ? undefined : { value, text: digitsOf(bare, used) };
}

/**
 * The usual case, without regular expressions: `1,234,567.89` or `1234567.89`. -1 for anything else,
 * and for a text that reads two ways unless `trustPoint` is set.
 */
export function plainNumber(text: string, trustPoint: boolean): number {
  let digits = 0;
  let run = 0;
  let commas = 0;
  let divisor = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 48 && code <= 57) {
      digits = digits * 10 + (code - 48);
      divisor *= 10;
      run++;
      continue;
    }
    if (divisor > 0 || run === 0 || (commas > 0 && run !== 3)) return -1;
    if (code === 46) divisor = 1;
    else if (code === 44 && run <= 3 && text.charCodeAt(0) !== 48) commas++;
    else return -1;
    run = 0;
  }
  const isMalformed = run === 0 || (commas > 0 && divisor === 0 && run !== 3);
  const readsTwoWays = run === 3 && commas + Math.sign(divisor) === 1;
  return isMalformed || digits > Number.MAX_SAFE_INTEGER || divisor > 1e15 || (readsTwoWays && !trustPoint)
    ? -1
    : digits / (divisor || 1);
}

/** The decimal mark that this number proves its file uses, if any. */
export function provenMark({ point, comma }: Reading): DecimalMark | undefined {
  if (point === undefined) return comma === undefined ? undefined : "comma";
  return comma === undefined ? "point" : undefined;
}

export function eitherReading({ point, comma }: Reading): number | undefined {
  return point ?? comma;
}

export function isAmbiguous({ point, comma }: Reading): boolean {
  return point !== undefined && comma !== undefined && point !== comma;
}

export function ambiguityReason(text: string, { point, comma }: Reading): string {
  return (
    `"${text}" is ${point} with a decimal point and ${comma} with a decimal comma, and the file does not settle which. ` +
    'Set "decimal: point" or "decimal: comma" in run.yaml, or pass --decimal.'
  );
}

/** A launch count, which is whole, so any mark in it groups digits. */
export function readCount(text: string): number | undefined {
  const { point, comma } = readNumber(text);
  const whole = [point, comma].filter((value): value is number => Number.isSafeInteger(value));
  return whole.length === 2 && /[.,]000$/.test(text.trim()) ? Math.max(...whole) : whole[0];
}
