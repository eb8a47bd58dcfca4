import type { Kind } from "../gpu/metrics.js";

export type Tool = "ncu" | "nsys" | "nvprof" | "cuda-profiler" | "pytorch";

/** What says which launch this is. Text that the capture lacks is empty. */
export interface Identity {
  name: string;
  /** Three dimensions, or one when the capture only gives their product. */
  grid: number[] | null;
  block: number[] | null;
  cc: string;
  gpu: string;
  device: string;
  process: string;
  stream: string;
  range: string;
  /** More than one for a row of a summary. */
  count: number;
}

/** A metric of one capture, and its place in every launch's values. */
export interface MetricSlot {
  name: string;
  slot: number;
  kind: Kind;
  /** The printed unit of a metric whose unit we cannot convert. */
  unit: string;
  /** Folded names and labels that people can cite it by. */
  spellings: Set<string>;
  /** The label stands for several values of one launch, so it cannot be cited. */
  ambiguous: boolean;
}

/** One of ncu's own rule results, with its estimated speed-up in percent. */
export interface NcuAdvice {
  rule: string;
  speedup: number;
}

/** One launch of a kernel, as a capture gives it. */
export interface Launch {
  identity: Identity;
  /** Which of the file's tables it is in. */
  table: number;
  /** Orders a table's launches, however its rows are sorted: the launch ID or, with `hasStart`, the start in ns. */
  position: number;
  hasStart: boolean;
  /** By slot, in base units. */
  values: (number | undefined)[];
  /** The last printed digit of the duration, in ns. */
  durationStep: number;
  /** How many values the capture printed for it, read or not. */
  printed: number;
  failed: boolean;
  hasRules: boolean;
  advice: NcuAdvice | null;
}
