import { isCollective } from "../../identity/library-name.js";
import { functionName } from "../../identity/parse-name.js";
import { capturesOf, type Series } from "../../model/series.js";
import type { Timeline } from "../../model/timeline.js";
import { groupBy, rankBy, sum } from "../../support/collections.js";

/** What ncu needs to collect counters for only the kernels that matter in a step. */
export interface CounterCommand {
  /** For `--kernel-name`. */
  filter: string;
  kernels: number;
  /** Their percent of a step's kernel time. */
  share: number;
  /** Replaying kernels can hang a program whose ranks wait for each other. */
  hasCollectives: boolean;
}

/** Kernels are named until they hold this share of the kernel time. */
const ENOUGH = 0.9;
const MOST_NAMES = 6;

/** Null where there are counters already, or where ncu cannot give any. */
export function counterCommand(series: Series, { kernelTimes, isAmd }: Timeline): CounterCommand | null {
  if (isAmd || capturesOf(series).some(({ tool }) => tool === "ncu")) return null;
  const computing = kernelTimes.filter(({ name }) => !isCollective(name));
  const whole = sum(computing.map(({ ns }) => ns));
  const functions = [...groupBy(computing, ({ name }) => functionName(name))].map(([name, same]) => ({
    name,
    ns: sum(same.map(({ ns }) => ns)),
  }));
  const names: string[] = [];
  let covered = 0;
  // The command is there to be pasted into a shell, so only plain identifiers enter it.
  for (const { name, ns } of rankBy(functions, ({ ns }) => ns).filter(({ name }) => /^\w{1,200}$/.test(name))) {
    if (covered >= ENOUGH * whole || names.length === MOST_NAMES) break;
    names.push(name);
    covered += ns;
  }
  if (names.length === 0) return null;
  const hasCollectives = computing.length < kernelTimes.length;
  return {
    filter: `regex:^(${names.join("|")})$`,
    kernels: names.length,
    share: (100 * covered) / whole,
    hasCollectives,
  };
}
