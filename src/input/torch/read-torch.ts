import type { SpanKind, Task, Trace, TracedGpu, TraceNotice, WorkKind } from "../../model/trace.js";
import { InputError } from "../../support/errors.js";
import type { Bytes } from "../text/bytes.js";
import { TraceBuilder } from "../trace-builder.js";
import { eachEvent, type TraceEvent } from "./events.js";

/** Other categories, such as `gpu_user_annotation` and `cuda_sync`, lie on the GPU's rows and are not work. */
const CATEGORIES = new Map<string | undefined, SpanKind | "kernel" | "copy" | "memset">([
  ["kernel", "kernel"],
  ["Kernel", "kernel"],
  ["gpu_memcpy", "copy"],
  ["Memcpy", "copy"],
  ["gpu_memset", "memset"],
  ["Memset", "memset"],
  ["cuda_runtime", "calls"],
  ["cuda_driver", "calls"],
  ["Runtime", "calls"],
  ["cpu_op", "operators"],
  ["Operator", "operators"],
  ["user_annotation", "ranges"],
  ["python_function", "functions"],
]);

/** Before PyTorch 1.13, ranges were filed as operators. Only they have a number sign in their names. */
const isOldRange = (name: string): boolean => name.includes("#");

const DIRECTIONS: [RegExp, WorkKind][] = [
  [/Hto[DA]|HostToDevice/, "upload"],
  [/[DA]toH|DeviceToHost/, "download"],
  [/PtoP/, "peer-copy"],
];

function numberIn(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  return typeof value === "string" && /^\d+(?:\.\d+)?$/.test(value) ? Number(value) : undefined;
}

const shapeIn = (value: unknown): number[] | undefined =>
  Array.isArray(value) && value.length === 3 && value.every((size) => typeof size === "number" && size > 0)
    ? value
    : undefined;

function taskOf(kind: "kernel" | "copy" | "memset", name: string, args: Record<string, unknown>): Task {
  if (kind === "memset") return { kind, name: "" };
  if (kind === "copy") {
    const pageable = name.includes("Pageable") || (name.includes("Pinned") ? false : undefined);
    return { kind: DIRECTIONS.find(([pattern]) => pattern.test(name))?.[1] ?? "device-copy", name: "", pageable };
  }
  return {
    kind,
    name: name || "unnamed_kernel",
    grid: shapeIn(args.grid),
    block: shapeIn(args.block),
    registers: numberIn(args["registers per thread"]),
    // PyTorch gives only the sum of static and dynamic shared memory, which is all that occupancy needs.
    dynamicShared: numberIn(args["shared memory"]),
  };
}

function gpuOf({ id, name, computeMajor, computeMinor, numSms }: Record<string, unknown>, isAmd: boolean): TracedGpu {
  return {
    device: Number(id),
    name: String(name ?? ""),
    // ROCm fills these fields with figures that mean something else.
    cc: isAmd || computeMajor === undefined ? "" : `${computeMajor}.${computeMinor ?? 0}`,
    sms: isAmd ? null : (numberIn(numSms) ?? null),
  };
}

export async function readTorchTrace(bytes: Bytes): Promise<Trace> {
  const builder = new TraceBuilder();
  let origin: number | undefined;
  let last: Pick<TraceEvent, "pid" | "tid"> = {};
  let [thread, untimed, hasStacks, isAmd] = [0, 0, false, false];

  function take(event: TraceEvent): void {
    const kind = event.ph === "X" ? CATEGORIES.get(event.cat) : undefined;
    if (!kind) return;
    const [ts, dur, name, args] = [
      numberIn(event.ts) ?? -1,
      numberIn(event.dur) ?? -1,
      String(event.name ?? ""),
      event.args ?? {},
    ];
    // PyTorch gives a time of 0 to work whose record was incomplete.
    if (!(ts >= 0 && dur >= 0) || (ts === 0 && (origin ?? 0) > 1e9) || ts + dur === Number.POSITIVE_INFINITY) {
      untimed++;
      return;
    }
    // Microseconds since 1970 have no digits to spare for nanoseconds.
    origin ??= ts;
    const start = Math.round((ts - origin) * 1000);
    const end = start + Math.round(dur * 1000);
    const correlation = numberIn(args.correlation);
    if (kind === "kernel" || kind === "copy" || kind === "memset") {
      const [device, stream] = [numberIn(args.device ?? event.pid) ?? 0, numberIn(args.stream ?? event.tid) ?? 0];
      const task = builder.task(taskOf(kind, name, args));
      builder.addWork(task, start, end, device, stream, numberIn(args.bytes) ?? 0, correlation);
      return;
    }
    if (event.tid !== last.tid || event.pid !== last.pid) thread = builder.thread(`${event.pid} ${event.tid}`);
    last = event;
    hasStacks ||= kind === "functions" || "Call stack" in Object(args);
    isAmd ||= kind === "calls" && name.startsWith("hip");
    builder.addSpan(kind === "operators" && isOldRange(name) ? "ranges" : kind, name, start, end, thread, correlation);
  }

  const { header, isCut, repaired, lost } = await eachEvent(bytes, take);
  const devices = Array.isArray(header.deviceProperties) ? header.deviceProperties.map(Object) : [];
  isAmd ||= "roctracer_version" in header || devices.some(({ warpSize, name }) => warpSize === 64 || /AMD/.test(name));
  const notices: TraceNotice[] = [];
  if (isCut) notices.push({ id: "cut-trace" });
  if (repaired > 0) notices.push({ id: "repaired-events", count: repaired });
  if (lost + untimed > 0) notices.push({ id: "lost-events", count: lost + untimed });
  const gpus = devices.map((device) => gpuOf(device, isAmd));
  const rank = numberIn(Object(header.distributedInfo).rank) ?? null;
  const trace = builder.finish({ tool: "pytorch", gpus, isAmd, hasStacks, rank, notices });
  if (trace.work.length > 0) return { ...trace, hosts: header.host_name ? [String(header.host_name)] : [] };
  throw new InputError(
    isCut
      ? "this PyTorch trace is cut short before its GPU events, which come last. Copy or export it again."
      : "the GPU's work is not recorded in this Chrome trace, which does not mean that the GPU was idle. " +
          "Record it with PyTorch's profile(activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA]).",
  );
}
