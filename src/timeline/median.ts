/** The lower of two middle values, so that it is always one of them. 0 for none. */
export function lowerMedian(values: readonly number[]): number {
  return Float64Array.from(values).sort()[(values.length - 1) >> 1] ?? 0;
}
