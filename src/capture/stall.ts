// With --csv, ncu prints no progress. But it adds each launch to its report as it goes.
import { statSync } from "node:fs";
import { functionName } from "../identity/parse-name.js";
import { distinct } from "../support/collections.js";
import type { Supervision } from "./execute.js";
import { isGpuBusy } from "./machine.js";
import { launchSeconds } from "./plan/choose-counters.js";
import type { CaptureOrder } from "./plan/order.js";
import type { Outputs } from "./plan/profiler-command.js";
import type { Step } from "./plan/steps.js";

const LEAST_SILENCE = 60;
/** For a first run on a machine that cannot say whether its GPU is at work. */
const LONGEST_SILENCE = 300;
/** ncu may write twice for one launch, and no launch is replayed as fast as this. */
const LEAST_LAUNCH_SECONDS = 0.6;

const MOST_NAMED = 4;
const WAITS = "a kernel that waits for another kernel or process, as NCCL's and NVSHMEM's do";

/** A pass for counters has a list of suspects. Before any, the program may only be loading its data. */
function likelyReason({ choice }: Step, hasLaunched: boolean): string {
  const names = distinct(choice?.kernels.map(({ name }) => functionName(name)) ?? []);
  const without = (name: string): string => `Leave it out with --kernel-name 'regex:^(?!${name})'`;
  if (names.length > 0) {
    const which = names.length > MOST_NAMED ? `${names.length} kernels` : names.join(", ");
    return `It was replaying ${which}. The likely reason is ${WAITS}. ${without(names.length > 1 ? "NAME" : `${names[0]}`)}, or capture anew with --replay-mode application.`;
  }
  const opening = hasLaunched
    ? "The likely reason is"
    : "No launch had finished, so the program may still have been starting. Otherwise the reason may be";
  return `${opening} ${WAITS}. ${without("nccl|nvshmem")}.`;
}

function stalled(seconds: number, reason: string, clockControl: string): string {
  const clocks = clockControl === "none" ? "" : " The clocks may still be locked: run ncu --clock-control reset.";
  return `ncu made no progress for ${Math.round(seconds)} s, so it was stopped. ${reason} If the program is only slow, give --stall a longer time, or 0.${clocks}`;
}

/** Follows one run of ncu. `timedSeconds` is what a timing run took, if there has been one. */
export function watchProfiler(
  step: Step,
  { stall, settings }: CaptureOrder,
  { log, report }: Outputs,
  timedSeconds: number | undefined,
  onTick: (seconds: number, launches: number | null) => void,
): NonNullable<Supervision["watch"]> {
  const { choice, kind } = step;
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
    onTick(seconds, kind === "counters" ? Math.min(launches, choice?.launches ?? launches) : null);
    const silence = seconds - last.signAt;
    return limit > 0 && silence > limit && hangs(seconds)
      ? stalled(silence, likelyReason(step, launches > 0), settings.clockControl)
      : undefined;
  };
}
