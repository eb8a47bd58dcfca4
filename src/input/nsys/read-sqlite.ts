// Only the tables named here are read. The others hold the environment of every process on the traced machine.

import type { SpanKind, Task, Trace, TracedGpu, TraceNotice, WorkKind } from "../../model/trace.js";
import { remember } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { TRACE_LIMITS, TraceBuilder, tooLarge } from "../trace-builder.js";
import { Export, type Row } from "./database.js";

const CUPTI = "CUPTI_ACTIVITY_KIND_";
// A global ID holds a thread in its low 24 bits and a process in the next 24, and is too long for a number.
const WORK = ["start", "end", "deviceId", "streamId", "correlationId", "pid=globalPid >> 24 & 0xFFFFFF"];
const SPAN = ["start", "end", "pid=globalTid >> 24 & 0xFFFFFF", "tid=globalTid & 0xFFFFFF"];
const AXES = ["X", "Y", "Z"];
const LAUNCH = [
  ...["demangledName", "shortName", "registersPerThread", "staticSharedMemory", "dynamicSharedMemory"],
  ...AXES.flatMap((axis) => [`grid${axis}`, `block${axis}`]),
];

/** By CUPTI's number for a copy's kind. The rest stay on one GPU. */
const COPIES: Record<number, WorkKind> = { 1: "upload", 2: "download", 3: "upload", 4: "download", 10: "peer-copy" };
const FAULTS: Record<number, WorkKind> = { 11: "gpu-fault", 12: "host-fault", 13: "gpu-fault" };
const PREFETCHES: Record<number, WorkKind> = { 11: "upload", 12: "download", 13: "peer-copy" };
const [HOST_TO_HOST, PAGEABLE, MOVED_BY_USER] = [9, 0, 1];

const SPAN_TABLES: [string, SpanKind][] = [
  [`${CUPTI}RUNTIME`, "calls"],
  ["NVTX_EVENTS", "ranges"],
  ["OSRT_API", "functions"],
  ["MPI_COLLECTIVES_EVENTS", "functions"],
  ["MPI_P2P_EVENTS", "functions"],
  ["MPI_START_WAIT_EVENTS", "functions"],
];

/** What `torch.autograd.profiler.emit_nvtx` puts after an operator's name. */
const OPERATOR_SUFFIX = /, (?:seq|op_id) = .*/s;

/** Shorter calls only look something up, and may be half of all. A mark has no end. */
const LONG_ENOUGH = "end - start >= 400";

function copyOf({ copyKind, srcKind, dstKind, migrationCause }: Row): Task {
  const moved = (migrationCause === MOVED_BY_USER ? PREFETCHES : FAULTS)[copyKind ?? 0];
  if (moved) return { kind: moved, name: "" };
  const kind = COPIES[copyKind ?? 0] ?? "device-copy";
  const memory = kind === "upload" ? srcKind : kind === "download" ? dstKind : null;
  return { kind, name: "", pageable: memory === null ? undefined : memory === PAGEABLE };
}

function kernelOf(row: Row, strings: Map<unknown, string>): Task {
  return {
    kind: "kernel",
    name: strings.get(row.demangledName) ?? strings.get(row.shortName) ?? "unnamed_kernel",
    grid: [row.gridX ?? 1, row.gridY ?? 1, row.gridZ ?? 1],
    block: [row.blockX ?? 1, row.blockY ?? 1, row.blockZ ?? 1],
    registers: row.registersPerThread ?? undefined,
    staticShared: row.staticSharedMemory ?? undefined,
    dynamicShared: row.dynamicSharedMemory ?? undefined,
  };
}

function gpusIn(file: Export): TracedGpu[] {
  const columns = ["id", "name", "smCount", "computeMajor", "computeMinor"];
  return [...file.rows("TARGET_INFO_GPU", columns)].map(({ id, name, smCount, computeMajor, computeMinor }) => ({
    device: id ?? 0,
    name: String(name ?? ""),
    cc: computeMajor ? `${computeMajor}.${computeMinor ?? 0}` : "",
    sms: smCount || null,
  }));
}

function traceIn(file: Export): Trace {
  if (file.columns("StringIds").length === 0 && !file.isDamaged) {
    throw new InputError(
      "this SQLite database is not an export of Nsight Systems. If nvprof made it, use: " +
        "nvprof --print-gpu-trace --csv --log-file capture.csv --import-profile FILE",
    );
  }
  if (file.count(`${CUPTI}KERNEL`) > TRACE_LIMITS.launches) throw tooLarge();
  const builder = new TraceBuilder();
  const strings = new Map<unknown, string>();
  for (const { id, value } of file.rows("StringIds", ["id", "value"])) strings.set(id, String(value));
  // Each process numbers the GPUs that it can see from 0.
  const gpuOf = new Map<string, number | null | undefined>();
  for (const { pid, cudaId, gpuId } of file.rows("TARGET_INFO_CUDA_DEVICE", ["pid", "cudaId", "gpuId"]))
    gpuOf.set(`${pid} ${cudaId}`, gpuId);

  const processes = new Map<Row[string] | undefined, number>();
  const correlationOf = ({ pid, correlationId }: Row): number | undefined =>
    correlationId ? remember(processes, pid, () => processes.size) * 2 ** 32 + correlationId : undefined;

  function addWork(table: string, columns: string[], taskOf: (row: Row) => Task): void {
    for (const row of file.rows(CUPTI + table, [...WORK, ...columns])) {
      const { start, end, pid, deviceId, streamId, bytes, copyKind } = row;
      if (!start || !end || end < start || copyKind === HOST_TO_HOST) continue;
      const device = gpuOf.get(`${pid} ${deviceId}`) ?? deviceId ?? 0;
      builder.addWork(builder.task(taskOf(row)), start, end, device, streamId ?? 0, bytes ?? 0, correlationOf(row));
    }
  }
  addWork("KERNEL", LAUNCH, (row) => kernelOf(row, strings));
  addWork("MEMCPY", ["bytes", "copyKind", "srcKind", "dstKind", "migrationCause"], copyOf);
  addWork("MEMSET", ["bytes"], () => ({ kind: "memset", name: "" }));
  addWork("GRAPH_TRACE", [], () => ({ kind: "graph", name: "" }));

  const callers = new Set<number>();
  for (const [table, kind] of SPAN_TABLES) {
    for (const row of file.rows(table, [...SPAN, "correlationId", "nameId", "textId", "text"], LONG_ENOUGH)) {
      const { start, end, pid, tid, text, nameId, textId } = row;
      const thread = builder.thread(`${pid} ${tid}`);
      if (kind === "calls") callers.add(thread);
      // The threads that never call CUDA mostly sleep.
      if (!start || !end || (kind === "functions" && !callers.has(thread))) continue;
      const name = String(text ?? strings.get(textId ?? nameId) ?? "");
      const bare = name.replace(OPERATOR_SUFFIX, "");
      builder.addSpan(bare === name ? kind : "operators", bare, start, end, thread, correlationOf(row));
    }
  }
  const gpus = gpusIn(file);
  const notices: TraceNotice[] = file.isDamaged ? [{ id: "cut-trace" }] : [];
  const trace = builder.finish({ tool: "nsys", gpus, isAmd: false, hasStacks: false, rank: null, notices });
  if (trace.work.some(({ task }) => task.kind === "graph")) notices.push({ id: "hidden-graphs" });
  if (trace.work.length > 0) return trace;
  throw new InputError(
    file.isDamaged
      ? "this SQLite file is damaged, or cut short before its GPU events. Copy or export it again."
      : "nsys recorded no CUDA kernels or copies, which does not mean that the GPU was idle. " +
          "Profile the program with: nsys profile --trace cuda,nvtx ./app",
  );
}

export function readSqlite(path: string): Trace {
  const file = new Export(path);
  try {
    return traceIn(file);
  } finally {
    file.close();
  }
}
