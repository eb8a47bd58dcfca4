import { geometricMean } from "./collections.js";

/** Runs of one build have repeated within 5%, so no nearer run was disturbed. */
const LEAST_FACTOR = 1.05;
/** In median distances from the median. Six are four standard deviations of normal noise. */
const LEAST_DISTANCES = 6;

/** The two values in the middle, which are one where the count is odd. */
function middles(values: readonly number[]): [number | undefined, number | undefined] {
  const sorted = Float64Array.from(values).sort();
  return [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
}

export function median(values: readonly number[]): number {
  const [lower = Number.NaN, upper = Number.NaN] = middles(values);
  return (lower + upper) / 2;
}

/** Always one of the values, or 0 for none. */
export function lowerMedian(values: readonly number[]): number {
  return middles(values)[0] ?? 0;
}

/** The values of the runs that lie far from the others. They are always fewer than half. */
export function outliersOf(values: readonly number[], resolution: number): number[] {
  if (values.length < 3 || Math.max(...values) <= LEAST_FACTOR * Math.min(...values)) return [];
  const middle = median(values);
  const distance = (value: number): number => Math.abs(Math.log(value / middle));
  const limit = Math.max(Math.log(LEAST_FACTOR), LEAST_DISTANCES * median(values.map(distance)));
  return values.filter((value) => distance(value) > limit && Math.abs(value - middle) > 2 * resolution);
}

/** The figure that stands for some runs: the geometric mean of those that do not lie apart, so that two divide into a ratio. */
export function usualValue(values: readonly number[], outliers: readonly number[]): number {
  const usual = values.filter((value) => !outliers.includes(value));
  // A share can be zero, which has no logarithm.
  return usual.includes(0) || usual.every((value) => value === usual[0]) ? median(usual) : geometricMean(usual);
}
