import type { TimedKernel } from "./timed-kernel.js";

export const SIDES = ["baseline", "candidate"] as const;
export type Side = (typeof SIDES)[number];
export type BySide<T> = Record<Side, T>;

/** Kernels that do the same job under other names, after a rename or fusion. */
export interface ExplicitPair {
  name?: string | undefined;
  baseline: string[];
  candidate: string[];
}

/** The kernels of each side that are compared as one row. One side is empty for a kernel that was added or removed. */
export interface Pair<K extends TimedKernel = TimedKernel> extends BySide<K[]> {
  label: string;
  explicit: ExplicitPair | null;
  /**
   * Why kernels of different names were paired without being asked. `template`: one job with other sizes or types.
   * `renumbered`: a line number, counter or hash in the name changed. `pooled`: so did several, in an unknown order.
   */
  renamed: "template" | "only-left" | "renumbered" | "pooled" | null;
}

export function isPaired({ baseline, candidate }: BySide<unknown[]>): boolean {
  return baseline.length > 0 && candidate.length > 0;
}

export function joined<K>(pairs: BySide<K[]>[]): BySide<K[]> {
  return {
    baseline: pairs.flatMap(({ baseline }) => baseline),
    candidate: pairs.flatMap(({ candidate }) => candidate),
  };
}

/** Its kernels do one job together, so it counts once for each pass through them. */
export function isGroup({ explicit, renamed }: Pair): boolean {
  return explicit !== null || renamed === "pooled";
}
