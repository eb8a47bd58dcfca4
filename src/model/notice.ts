import type { Whole } from "./kernel.js";
import type { TraceNotice } from "./trace.js";

/** The launches on one of a capture's GPUs. */
export interface GpuTime {
  /** Its number in the capture. */
  device: string;
  name: string | null;
  launches: number;
  totalNs: number | null;
}

/** Something the reader should know about the data. `templates/phrases/notice.hbs` words it. */
export type Notice =
  | TraceNotice
  | { id: "profiler"; level: "warning" | "error"; text: string }
  | { id: "failed-launches" | "untimed-launches" | "rounded-to-zero" | "several-tables"; count: number }
  | { id: "several-sizes"; count: number }
  | { id: "autotuning" | "open-search"; kernels: string[]; configurations: number; launches: number }
  | { id: "start-up"; count: number; percent: number }
  | { id: "derived-duration" | "ranges-only" | "open-table" | "short-last-launch" }
  | { id: "all-missing" | "unnamed-kernel" | "other-tables" }
  | { id: "several-gpus"; file: string; gpus: GpuTime[] }
  | { id: "overlapping-launches"; file: string; summedNs: number; busyNs: number }
  | { id: "whole-graphs"; whole: Whole }
  | { id: "unknown-units"; metrics: string[] }
  | { id: "unusable-source"; file: string; reason: string }
  | { id: "same-run"; files: string[] }
  | { id: "partial-capture"; file: string }
  | { id: "outlying-run"; file: string; kernel: string; ns: number; usualNs: number; others: number }
  | { id: "many-kernels"; kernels: number; diagnosed: number }
  | { id: "hit-rate"; kernel: string; percent: number }
  | { id: "mixed-work"; kernel: string; minNs: number; maxNs: number }
  | {
      id: "waves-disagree" | "occupancy-disagrees" | "over-occupied";
      kernel: string;
      reported: number;
      expected: number;
    }
  | { id: "device-disagrees"; fact: string; reported: string; declared: string };
