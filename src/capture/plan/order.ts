import type { RunSpec } from "../../project/run-schema.js";
import type { PrintedFigure } from "../printed-figures.js";

/** A variant or a workload. Its name is empty where there is only one. */
export interface Placeholder {
  name: string;
  /** What `{variant}` or `{workload}` stands for, if it was typed. */
  value?: string;
  /** In a sweep, what each parameter's placeholder stands for. */
  parameters?: Record<string, string>;
}

/** Everything that was asked of `capture`. */
export interface CaptureOrder {
  command: string[];
  /** The commands that build one variant, in order. */
  builds: string[][];
  /** The first is the baseline. */
  variants: Placeholder[];
  workloads: Placeholder[];
  runs: number;
  /** Unprofiled runs of each variant and workload that come first, and are not kept. */
  warmUps: number;
  /** The seconds that the counters of one variant and workload may take, if they were typed. */
  budget: number | undefined;
  allCounters: boolean;
  takesTimeline: boolean;
  /** The seconds that ncu may spend on one launch, if they were typed. */
  stall: number | undefined;
  /** Its times will be compared, so even a single run is timed apart from the counters. */
  isCompared: boolean;
  settings: { clockControl: string; cacheControl: string; replayMode: string };
  ncuOptions: string[];
  /** The command for unprofiled runs, if there are any. */
  endToEnd: string[] | null;
  title: string;
  number: string | undefined;
  figures: PrintedFigure[];
  tolerance: { absolute?: number; relative?: number };
  pairs: RunSpec["pairs"];
  reproducer: string;
}

/** An order before it has met the digest, if any, that settles the rest. */
export interface TypedOrder extends Omit<CaptureOrder, "isCompared" | "settings"> {
  settings: Partial<CaptureOrder["settings"]>;
}

export const USUAL_SETTINGS = { clockControl: "none", cacheControl: "all", replayMode: "kernel" };
export const SETTING_OPTIONS = {
  clockControl: "--clock-control",
  cacheControl: "--cache-control",
  replayMode: "--replay-mode",
};

export function isSweep({ variants }: CaptureOrder): boolean {
  return variants.some(({ parameters }) => parameters);
}
