import { memoised } from "../support/text.js";

/** A kernel of CUTLASS 3 or Kokkos has a name of several thousand characters, and those cost most to work out again. */
const LONGEST_KEPT = 16_000;

export function byName<T>(work: (name: string) => T): (name: string) => T {
  return memoised(work, LONGEST_KEPT);
}
