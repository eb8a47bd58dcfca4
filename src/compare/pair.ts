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
  /** Why kernels of different names were paired without being asked. */
  renamed: "template" | "only-left" | null;
}

export function isPaired({ baseline, candidate }: Pair): boolean {
  return baseline.length > 0 && candidate.length > 0;
}
