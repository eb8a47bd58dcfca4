import { statSync } from "node:fs";
import type { MetricId } from "../gpu/metrics.js";
import type { Launch } from "../model/launch.js";
import type { Task, Trace } from "../model/trace.js";
import { remember } from "../support/collections.js";
import { asInputError, InputError } from "../support/errors.js";
import type { Catalog } from "./catalog.js";
import type { readLaunches, Source } from "./read-launches.js";
import { TRACE_LIMITS, tooLarge } from "./trace-builder.js";
import type { TraceForm } from "./trace-form.js";
import { innermostNames, PROFILER_STEP } from "./trace-spans.js";

async function readTrace(form: TraceForm, { bytes, path, exportReport }: Source): Promise<Trace> {
  if (path && statSync(path).size > TRACE_LIMITS.bytes) throw tooLarge();
  if (form === "pytorch-trace") return (await import("./torch/read-torch.js")).readTorchTrace(bytes);
  if (form === "stored-trace") return (await import("./trace-file.js")).readStoredTrace(bytes);
  // A build runs no profiler.
  if (form === "nsys-report" && !exportReport)
    throw new InputError("this is an Nsight Systems report. Store it as a trace with: ncu-digest new TITLE REPORT");
  return (await import("./nsys/read-export.js")).readExport(bytes, form === "nsys-report");
}

function emitKernels({ work, calls, ranges, gpus }: Trace, catalog: Catalog, emit: (launch: Launch) => void): void {
  const named = ranges.filter(({ name }) => !PROFILER_STEP.test(name));
  const rangeOf = innermostNames(named, calls);
  const slotOf = (id: MetricId, unit: string): number => catalog.columnFor(id, unit)?.metric.slot ?? -1;
  const duration = slotOf("duration", "ns");
  const settings = new Map<Task, Launch["values"]>();
  const valuesOf = (figures: [MetricId, string, number | null | undefined][]): Launch["values"] => {
    const values: Launch["values"] = [];
    for (const [id, unit, value] of figures) if (typeof value === "number") values[slotOf(id, unit)] = value;
    return values;
  };
  const gpuOf = new Map(gpus.map((gpu) => [gpu.device, gpu]));
  for (const { task, start, end, device, stream, call } of work) {
    if (task.kind !== "kernel") continue;
    const gpu = gpuOf.get(device);
    const values = remember(settings, task, () =>
      valuesOf([
        ["registers", "", task.registers],
        ["staticShared", "byte", task.staticShared],
        ["dynamicShared", "byte", task.dynamicShared],
        ["sms", "", gpu?.sms],
      ]),
    ).slice();
    // Early traces count whole microseconds, and no kernel takes no time.
    values[duration] = Math.max(end - start, 1);
    emit({
      identity: {
        name: task.name,
        grid: task.grid ?? null,
        block: task.block ?? null,
        cc: gpu?.cc ?? "",
        gpu: gpu?.name ?? "",
        device: String(device),
        process: "",
        stream: String(stream),
        range: (call && rangeOf[call.place]) ?? "",
        count: 1,
      },
      table: 0,
      position: start,
      hasStart: true,
      values,
      durationStep: 1,
      printed: 0,
      failed: false,
      hasRules: false,
      advice: null,
    });
  }
}

/** As `readLaunches` does for a table: gives a trace's kernels to `emit`, and the whole trace among the facts. */
export function traceReader(form: TraceForm): typeof readLaunches {
  return async (source, catalog, _decimal, emit) => {
    try {
      const trace = await readTrace(form, source);
      emitKernels(trace, catalog, emit);
      const { tool, notices, hosts = [] } = trace;
      const settings = { clockControl: null, cacheControl: null, replayMode: null };
      return { form: `${tool}-timeline`, tool, settings, hosts, programs: [], passes: null, notices, trace };
    } catch (error) {
      throw asInputError(error, source.name);
    }
  };
}
