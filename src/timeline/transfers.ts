// What is known of copies between the host and a GPU.

import type { Span, Trace, Work } from "../model/trace.js";
import type { Beat } from "./beat.js";
import { callKind } from "./calls.js";
import type { Device } from "./device.js";

/** The driver puts a copy up to this size into the queue itself. For a larger one from pageable memory, it waits. */
const SMALL_COPY_BYTES = 65_536;
/** Stands in for that size where a trace gives none. */
const SMALL_COPY_NS = 50_000;

/** Early ROCm traces give no sizes. */
const isLarge = ({ bytes, start, end }: Work): boolean =>
  bytes > 0 ? bytes > SMALL_COPY_BYTES : end - start > SMALL_COPY_NS;

export const crossesLink = ({ task: { kind } }: Work): boolean => kind === "upload" || kind === "download";
/** A small copy costs a call and perhaps a wait, and its bytes cost nothing. */
export const isBulkCopy = (work: Work): boolean => crossesLink(work) && isLarge(work);

export function waitsForCopy(call: Span, work: Work): boolean {
  const { kind, pageable } = work.task;
  // This call of HIP's always waits, and ROCm may file its copy under any direction, or as a kernel.
  if (call.name === "hipMemcpyWithStream") return true;
  if (!crossesLink(work)) return false;
  if (callKind(call.name) === "copy") return true;
  return (pageable ?? 2 * call.end > work.start + work.end) && (kind === "download" || isLarge(work));
}

/** What pinned memory reaches on the PCIe generation that came with this GPU: 3, 4 or 5, on 16 lanes. */
export function linkBytesPerNs({ gpus }: Trace, device: Device): number {
  const major = Number.parseInt(gpus.find((gpu) => gpu.device === device.number)?.cc ?? "", 10) || 8;
  return major >= 9 ? 50 : major === 8 ? 24 : 12;
}

/** The beats of these copies: their calls, their waits and their time on the GPU. */
export function beatsOfCopies(beats: Beat[], copies: Work[]): Beat[] {
  const chosen = new Set(copies);
  return beats.filter(
    (beat) =>
      chosen.has(beat.work) &&
      (beat.role === "gpu" || beat.role === "dispatch" || (beat.role === "wait" && !beat.othersNs)),
  );
}
