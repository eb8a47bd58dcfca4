import type { Task, Trace, Work, WorkKind } from "../../model/trace.js";
import { Rows } from "../../model/trace-rows.js";
import { detached, memoised } from "../../support/text.js";
import type { Header } from "../csv/header.js";
import { nanoseconds, splitUnit } from "../timing-rows.js";

const KINDS: [RegExp, WorkKind][] = [
  [/^\[CUDA memset/i, "memset"],
  [/^\[CUDA Unified.*(?:HtoD|Host-to-Device)/, "gpu-fault"],
  [/^\[CUDA Unified/, "host-fault"],
  [/^\[CUDA.*(?:HtoD|Host-to-)/, "upload"],
  [/^\[CUDA.*(?:DtoH|-to-Host)/, "download"],
  [/^\[CUDA/, "device-copy"],
];

/** Gathers every row of `cuda_gpu_trace` into a trace. It has none of the host's calls, so it shows no causes. */
export function gpuTraceWork(header: Header): { trace: Trace; add(cells: string[]): void; end(): void } {
  const [start, duration, name, device] = ["Start", "Duration", "Name", "Device"].map((label) => header.find(label));
  const trace: Trace = {
    tool: "nsys",
    gpus: [],
    isAmd: false,
    hasStacks: false,
    rank: null,
    notices: [],
    work: Rows.of([]),
    calls: Rows.of([]),
    ranges: [],
    detail: () => ({ operators: [], functions: [] }),
  };
  const work: Work[] = [];
  const taskOf = memoised(
    (text): Task => ({
      kind: KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? "kernel",
      name: text.replaceAll("\u00a0", " "),
    }),
  );
  const deviceOf = memoised((text) => {
    const [, gpu = "", number = text] = /^(.+) \((\d+)\)$/.exec(text) ?? [];
    trace.gpus.push({ device: Number(number) || 0, name: detached(gpu), cc: "", sms: null });
    return Number(number) || 0;
  });
  const timeIn = (cells: string[], at = -1): number | undefined => {
    const [text, unit] = splitUnit(cells[at]?.trim() ?? "", header.headings[at]?.unit || "ns");
    // Nanoseconds have no fractions, so any mark in them groups digits.
    return nanoseconds(unit === "ns" && !/e/i.test(text) ? text.replace(/\D(?=\d{3})/g, "") : text, unit);
  };
  function add(cells: string[]): void {
    const [from, ns] = [timeIn(cells, start), timeIn(cells, duration)];
    if (from === undefined || ns === undefined) return;
    const [task, gpu] = [taskOf(cells[name ?? -1]?.trim() ?? ""), deviceOf(cells[device ?? -1]?.trim() ?? "")];
    work.push({ task, start: from, end: from + ns, device: gpu, stream: 0, bytes: 0, call: null, operator: "" });
  }
  function end(): void {
    trace.work = Rows.of(work.sort((a, b) => a.start - b.start));
  }
  return { trace, add, end };
}
