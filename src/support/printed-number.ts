/** A number with its digits as they were printed, which a double loses: `2.00`, or a 64-bit checksum. */
export interface PrintedNumber {
  value: number;
  /** With a decimal point and no grouping. */
  text: string;
}

/** Exactly `digits` × 10^`exponent`; null for NaN. */
function decimalOf({ text }: PrintedNumber): { digits: bigint; exponent: number } | null {
  if (/^0x[\da-f]+$/i.test(text)) return { digits: BigInt(text), exponent: 0 };
  const [, whole, fraction = "", power = "0"] = /^([+-]?\d*)(?:\.(\d+))?(?:e([+-]?\d{1,3}))?$/i.exec(text) ?? [];
  return whole === undefined ? null : { digits: BigInt(whole + fraction), exponent: Number(power) - fraction.length };
}

/** The size of its last digit. */
export function stepOf(number: PrintedNumber): number {
  return 10 ** (decimalOf(number)?.exponent ?? 0);
}

/** `a` − `b`, rounded only after the subtraction. */
export function exactDifference(a: PrintedNumber, b: PrintedNumber): number {
  const [x, y] = [decimalOf(a), decimalOf(b)];
  if (!x || !y) return Number.NaN;
  const exponent = Math.min(x.exponent, y.exponent);
  const digits = x.digits * 10n ** BigInt(x.exponent - exponent) - y.digits * 10n ** BigInt(y.exponent - exponent);
  return Number(`${digits}e${exponent}`);
}
