import { type MetricId, TENSOR_OPERATIONS } from "../gpu/metrics.js";
import { libraryName } from "../identity/library-name.js";
import type { Kernel, KernelId } from "../model/kernel.js";
import type { Run } from "../model/run.js";
import { groupBy } from "../support/collections.js";

/** Counts this close are one problem. A count of multiply-adds is derived from a rate, and is not exact. */
const SAME_SIZE = 1.1;
/** With more, the work varies from launch to launch, and a row for each would hide the kernel's share. */
const MOST_SIZES = 12;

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

const sizeOf = ({ name, metrics }: Kernel): number => operationsOf(name, (id) => metrics[id]);

/** One kernel for each problem size, where every capture of the kernel counted operations and so can be split alike. */
export function splitBySize(runs: Run[]): Run[] {
  const partsOf = (run: Run, kernel: Kernel): Kernel[] => run.sizes?.get(kernel.key) ?? [kernel];
  const mixed = new Set(runs.flatMap((run) => [...(run.sizes?.keys() ?? [])]));
  if (mixed.size === 0) return runs;
  const parts = runs.flatMap((run) =>
    run.kernels.flatMap((kernel) => (mixed.has(kernel.key) ? partsOf(run, kernel) : [])),
  );
  const sizes = new Map<KernelId, number[]>();
  for (const [key, same] of groupBy(parts, ({ key }) => key)) {
    const counts = same.map(sizeOf);
    const unlike = counts.filter((count, at) => counts.findIndex((other) => isSameSize(count, other)) === at);
    const isSorted = counts.every((count) => unlike.some((size) => isSameSize(count, size)));
    if (isSorted && !counts.includes(0) && unlike.length <= MOST_SIZES) sizes.set(key, unlike);
  }
  return runs.map((run) => {
    const kernels = run.kernels.flatMap((kernel) => {
      const known = sizes.get(kernel.key);
      if (!known) return [kernel];
      return partsOf(run, kernel).map((part) => {
        const size = known.find((other) => isSameSize(sizeOf(part), other));
        return { ...part, key: `${part.key}\n${size?.toPrecision(2)} operations` };
      });
    });
    const notices =
      sizes.size > 0 ? [...run.notices, { id: "several-sizes", count: sizes.size } as const] : run.notices;
    return { ...run, kernels, notices };
  });
}
