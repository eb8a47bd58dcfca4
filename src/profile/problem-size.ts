import { type MetricId, TENSOR_OPERATIONS } from "../gpu/metrics.js";
import { libraryName } from "../identity/library-name.js";

/** Counts this close are one problem. A count of multiply-adds is derived from a rate, and is not exact. */
const SAME_SIZE = 1.1;

export const OPERATION_METRICS: MetricId[] = ["ffmaRate", ...TENSOR_OPERATIONS.map(({ id }) => id)];

/**
 * The operations of one launch of a matrix kernel, or 0. A persistent kernel has one launch shape for every problem,
 * and no grid shows a product's depth.
 */
export function operationsOf(name: string, value: (id: MetricId) => number | undefined): number {
  let tensor = 0;
  for (const { id } of TENSOR_OPERATIONS) tensor = Math.max(tensor, value(id) ?? 0);
  const scalar = tensor > 0 ? 0 : 2 * (value("ffmaRate") ?? 0) * (value("cycles") ?? 0);
  return scalar > 0 && libraryName(name)?.tile ? scalar : tensor;
}

export function isSameSize(a: number, b: number): boolean {
  return a <= b * SAME_SIZE && b <= a * SAME_SIZE;
}
