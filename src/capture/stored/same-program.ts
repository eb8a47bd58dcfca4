// Runs of a changed program must never be pooled with the stored ones. No one record proves it unchanged, so each is asked.

import { functionName } from "../../identity/parse-name.js";
import { type Kernel, meanNs, totalNs } from "../../model/kernel.js";
import type { Run } from "../../model/run.js";
import type { Project } from "../../project/config.js";
import { git } from "../../project/git.js";
import type { RunSpec } from "../../project/run-schema.js";
import { present } from "../../support/collections.js";
import type { CaptureOrder } from "../plan/order.js";
import { programAt } from "../plan/placeholders.js";
import type { Step } from "../plan/steps.js";
import { markKey, programMark, SOURCE_FILE } from "../program-mark.js";

/** Several times what runs of one build differ by from day to day. */
const MOST_FACTOR = 1.2;
/** Smaller kernels are short, and so noisy. */
const LEAST_SHARE = 0.05;

/** The checksum covers a compiled program, but not what a script imports or a build includes. */
function isCoveredByMark({ command }: Step, { builds }: CaptureOrder): boolean {
  const isPath = /[\\/]/.test(command[programAt(command)] ?? "");
  return builds.length === 0 && isPath && !command.some((word) => SOURCE_FILE.test(word));
}

/** What shows, before it runs, that a step's program is not the one that was stored. */
export function changedProgram(
  { files }: Project,
  { programs, commit, dirty }: RunSpec,
  order: CaptureOrder,
  step: Step,
): string | undefined {
  const stored = programs?.[markKey(step)];
  if (stored !== undefined && stored !== programMark(step, order)) return "its program or its arguments have changed";
  if (!commit || dirty || (stored !== undefined && isCoveredByMark(step, order))) return undefined;
  const changed = git(files.root, ["diff", "--name-only", "--relative", "-z", commit, "--"])
    ?.split("\0")
    .find((file) => SOURCE_FILE.test(file) || step.command.includes(`./${file}`));
  return changed && `${changed} has changed since commit ${commit}`;
}

/** A large kernel that lies far outside its stored runs, in cycles as well as time, since a clock moves only one. */
export function changedTime(stored: Run[], { kernels }: Run): string | undefined {
  const all = totalNs(kernels) ?? 0;
  for (const kernel of kernels) {
    const earlier = stored.flatMap((run) => run.kernels.filter(({ key }) => key === kernel.key));
    const isOutside = (figure: (one: Kernel) => number | null | undefined): boolean | undefined => {
      const [now, before] = [figure(kernel), present(earlier.map(figure))];
      if (!now || before.length === 0) return undefined;
      return now > Math.max(...before) * MOST_FACTOR || now < Math.min(...before) / MOST_FACTOR;
    };
    const [now, before] = [meanNs(kernel) ?? 0, present(earlier.map(meanNs))[0] ?? 0];
    const isLarge = Math.max(now, before) * kernel.timed >= LEAST_SHARE * all;
    if (isLarge && isOutside(meanNs) && isOutside(({ metrics }) => metrics.cycles) !== false)
      return `${functionName(kernel.name)} takes ${(now / before).toFixed(2)} times its stored time, so the program has changed or the GPU is busy`;
  }
  return undefined;
}
