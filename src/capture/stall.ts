// With --csv, ncu prints no progress. But it adds each launch to its report as it goes.
import { statSync } from "node:fs";
import type { Supervision } from "./execute.js";
import { isGpuBusy } from "./machine.js";
import { launchSeconds } from "./plan/choose-counters.js";
import type { Outputs } from "./plan/ncu-command.js";
import type { CaptureOrder } from "./plan/order.js";
import type { Step } from "./plan/steps.js";

const LEAST_SILENCE = 60;
/** For a first run on a machine that cannot say whether its GPU is at work. */
const LONGEST_SILENCE = 300;
/** ncu may write twice for one launch, and no launch is replayed as fast as this. */
const LEAST_LAUNCH_SECONDS = 0.6;

function stalled(seconds: number, clockControl: string): string {
  return (
    `ncu made no progress for ${Math.round(seconds)} s, so it was stopped. The likely reason is a kernel that waits for another ` +
    "process or kernel, as NCCL's and NVSHMEM's do: ncu runs one at a time, and replays it alone. Leave those out with " +
    "--kernel-name 'regex:^(?!nccl|nvshmem)'. If the program is only slow, give --stall a longer time, or 0." +
    (clockControl === "none" ? "" : " The clocks may still be locked: run ncu --clock-control reset.")
  );
}

/** Follows one run of ncu. `timedSeconds` is what a timing run took, if there has been one. */
export function watchProfiler(
  { choice, kind }: Step,
  { stall, settings }: CaptureOrder,
  { log, report }: Outputs,
  timedSeconds: number | undefined,
  onTick: (seconds: number, launches: number | null) => void,
): NonNullable<Supervision["watch"]> {
  const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const longestLaunch = choice?.kernels.reduce((most, kernel) => Math.max(most, launchSeconds(kernel)), 0) ?? 0;
  // The other replay modes write their report only at the end.
  const usual =
    settings.replayMode === "kernel" ? Math.max(LEAST_SILENCE, 2 * (timedSeconds ?? 0) + 5 * longestLaunch) : 0;
  const limit = stall ?? usual;
  const last = { signs: 0, signAt: 0, askedAt: 0, reportSize: 0, launchAt: Number.NEGATIVE_INFINITY };
  let launches = 0;

  /** A program that has never been timed may be at work on the CPU, whereas a kernel that hangs keeps the GPU busy. */
  function hangs(seconds: number): boolean {
    if (stall !== undefined || timedSeconds !== undefined) return true;
    if (seconds - last.askedAt < LEAST_SILENCE) return false;
    last.askedAt = seconds;
    return isGpuBusy() ?? seconds - last.signAt > LONGEST_SILENCE;
  }

  return ({ seconds, printed }) => {
    const reportSize = sizeOf(report);
    if (reportSize > last.reportSize && seconds - last.launchAt > LEAST_LAUNCH_SECONDS)
      [launches, last.launchAt] = [launches + 1, seconds];
    const signs = reportSize + sizeOf(log) + printed;
    if (signs !== last.signs) last.signAt = seconds;
    [last.signs, last.reportSize] = [signs, reportSize];
    onTick(seconds, kind === "thorough" ? Math.min(launches, choice?.launches ?? launches) : null);
    const silence = seconds - last.signAt;
    return limit > 0 && silence > limit && hangs(seconds) ? stalled(silence, settings.clockControl) : undefined;
  };
}
