// Runs of a changed program must never be pooled with the stored ones. No one record proves it unchanged, so each is asked.

import { existsSync, readFileSync } from "node:fs";
import { OTHER_DAY_MARGIN } from "../../compare/judge.js";
import { functionName } from "../../identity/parse-name.js";
import { type Kernel, meanNs, totalNs } from "../../model/kernel.js";
import type { Run } from "../../model/run.js";
import type { Project } from "../../project/config.js";
import { git } from "../../project/git.js";
import type { RunSpec } from "../../project/run-schema.js";
import { present } from "../../support/collections.js";
import { escapeRegExp } from "../../support/text.js";
import type { CaptureOrder } from "../plan/order.js";
import { programAt } from "../plan/placeholders.js";
import type { Step } from "../plan/steps.js";
import { checksumKey, programChecksum, SOURCE_FILE } from "../program-checksum.js";

/** Several times what runs of one build differ by from day to day. */
const MOST_FACTOR = 1.2;
const PROSE = /\.(?:md|rst|adoc)$/i;
/** Smaller kernels are short, and so noisy. */
const LEAST_SHARE = 0.05;

/** The checksum covers a compiled program, but not what a script imports or a build includes. */
function isCompiled({ command }: Step, { builds }: CaptureOrder): boolean {
  const program = command[programAt(command)] ?? "";
  if (builds.length > 0 || command.some((word) => SOURCE_FILE.test(word))) return false;
  return /[\\/]/.test(program) && existsSync(program) && readFileSync(program).toString("latin1", 0, 2) !== "#!";
}

/** The tracked files that differ from the stored commit, without prose and digests. None if the tree was dirty then. */
export function changedFiles({ files, config }: Project, { commit, dirty }: RunSpec): string[] {
  if (!commit || dirty) return [];
  const isDigest = (file: string): boolean =>
    file.startsWith(`${config.research}/`) || new RegExp(`^${escapeRegExp(config.data)}/\\d`).test(file);
  const changed = git(files.root, ["diff", "--name-only", "--relative", "-z", commit, "--"])?.split("\0") ?? [];
  return changed.filter((file) => file && !PROSE.test(file) && !isDigest(file));
}

/** What shows, before it runs, that a step's program is not the one that was stored. */
export function changedProgram(
  { programs, commit }: RunSpec,
  changed: string[],
  order: CaptureOrder,
  step: Step,
): string | undefined {
  const stored = programs?.[checksumKey(step)];
  if (stored !== undefined && stored !== programChecksum(step, order))
    return "its program or its arguments have changed";
  if (stored !== undefined && isCompiled(step, order)) return undefined;
  const source = changed.find((file) => SOURCE_FILE.test(file) || step.command.includes(`./${file}`));
  return source && `${source} has changed since commit ${commit}`;
}

/** A large kernel that lies far outside its stored runs, in cycles as well as time, since a clock moves only one. */
export function changedTime(stored: Run[], { kernels }: Run, [changed]: string[]): string | undefined {
  // The program may read any file that has changed, so less is then enough.
  const factor = changed ? 1 + OTHER_DAY_MARGIN / 100 : MOST_FACTOR;
  const because = changed ? `and ${changed} has changed` : "so the program has changed or the GPU is busy";
  const all = totalNs(kernels) ?? 0;
  for (const kernel of kernels) {
    const earlier = stored.flatMap((run) => run.kernels.filter(({ key }) => key === kernel.key));
    const isOutside = (figure: (one: Kernel) => number | null | undefined): boolean | undefined => {
      const [now, before] = [figure(kernel), present(earlier.map(figure))];
      if (!now || before.length === 0) return undefined;
      return now > Math.max(...before) * factor || now < Math.min(...before) / factor;
    };
    const [now, before] = [meanNs(kernel) ?? 0, present(earlier.map(meanNs))[0] ?? 0];
    const isLarge = Math.max(now, before) * kernel.timed >= LEAST_SHARE * all;
    if (isLarge && isOutside(meanNs) && isOutside(({ metrics }) => metrics.cycles) !== false)
      return `${functionName(kernel.name)} takes ${(now / before).toFixed(2)} times its stored time, ${because}`;
  }
  return undefined;
}
