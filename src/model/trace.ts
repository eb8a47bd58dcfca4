// What a profiler recorded of a whole program. Times are in ns, from the trace's first event.

import type { Rows } from "./trace-rows.js";

export interface Interval {
  start: number;
  end: number;
}

export const durationOf = ({ start, end }: Interval): number => end - start;

/** Something that one host thread did. */
export interface Span extends Interval {
  name: string;
  thread: number;
}

/** A call of CUDA's API. */
export interface Call extends Span {
  /** Where it stands among the trace's calls. Negative for one that was not recorded, but inferred. */
  place: number;
}

/** A `graph` is a whole CUDA graph whose kernels were not recorded. A fault is a page of unified memory that moved. */
export type WorkKind =
  "kernel" | "graph" | "memset" | "upload" | "download" | "device-copy" | "peer-copy" | "gpu-fault" | "host-fault";

/** What equal pieces of work share. */
export interface Task {
  kind: WorkKind;
  /** Empty except for a kernel. */
  name: string;
  grid?: number[] | undefined;
  block?: number[] | undefined;
  registers?: number | undefined;
  staticShared?: number | undefined;
  dynamicShared?: number | undefined;
  /** Of a copy's host memory; undefined where the trace does not say. */
  pageable?: boolean | undefined;
}

/** A kernel, copy or memset on a GPU. */
export interface Work extends Interval {
  task: Task;
  device: number;
  stream: number;
  bytes: number;
  /** The call that queued it. Work that was queued before recording began has none. */
  call: Call | null;
  /** The innermost PyTorch operator around that call; empty if none. */
  operator: string;
}

export interface TracedGpu {
  device: number;
  name: string;
  /** Empty if unknown, and for AMD's GPUs. */
  cc: string;
  sms: number | null;
}

/** `templates/timeline/trace-notice.hbs` words these. */
export type TraceNotice =
  { id: "cut-trace" | "hidden-graphs" | "graph-launches" } | { id: "repaired-events" | "lost-events"; count: number };

/** The calls of CUDA's API, PyTorch's operators, named ranges, and Python's or the system's functions. */
export type SpanKind = "calls" | "operators" | "ranges" | "functions";

export interface TraceFacts {
  tool: "pytorch" | "nsys";
  gpus: TracedGpu[];
  isAmd: boolean;
  /** Python's calls were recorded, which slows the host most. */
  hasStacks: boolean;
  /** Its rank in a job of several processes that each write a trace. */
  rank: number | null;
  notices: TraceNotice[];
}

/** Every list is in order of start, with a span before those inside it. */
export interface Trace extends TraceFacts {
  /** The traced machine, where the file names it. It is never stored. */
  hosts?: string[];
  work: Rows<Work>;
  calls: Rows<Call>;
  ranges: Span[];
  /** Operators and functions are most of a trace, so they are unpacked only for a stretch of time. */
  detail(from: number, to: number): Detail;
}

export interface Detail {
  operators: Span[];
  functions: Span[];
}

export type DetailedTrace = Trace & Detail;
