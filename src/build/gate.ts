import { emptyGate, type Gate, gateFailure } from "../compare/gate.js";
import { NO_TARGET, targetFailure } from "../compare/target.js";
import type { DataFolder } from "../project/data-folders.js";
import { readSpec } from "../study/description.js";
import { present } from "../support/collections.js";
import { asInputError, InputError } from "../support/errors.js";
import type { Plan } from "./plan.js";
import { reviewIn } from "./regressions.js";

const plain = (markdown: string): string => markdown.replace(/\*\*|`|\\/g, "");

function builtFolders(plan: Plan): DataFolder[] {
  const built = new Set<DataFolder>([...plan.kept.keys(), ...plan.digests.map(({ study }) => study.folder)]);
  return plan.chosen.filter((folder) => built.has(folder));
}

/** Why the chosen digests do not meet their own targets. */
export async function targetFailures(plan: Plan): Promise<InputError[]> {
  const folders = builtFolders(plan).filter((folder) => readSpec(plan.project, folder).spec.data.target);
  const failures = folders.length > 0 ? [] : [new InputError(`${NO_TARGET} (--require-target)`)];
  for (const folder of folders) {
    const reason = targetFailure((await plan.studies.of(folder)).analysis.targets);
    if (reason) failures.push(new InputError(`${reason} (--require-target)`, folder.path));
  }
  return failures;
}

/** Why the chosen digests fail a gate. Their captures are judged, so a page that stands passes nothing by standing. */
export async function gateFailures(plan: Plan, gate: Gate): Promise<InputError[]> {
  const folders = builtFolders(plan);
  const failure = (reason: string | undefined, file?: string): InputError[] =>
    reason ? [new InputError(`${reason} (--fail-on ${gate})`, file)] : [];
  const failures: InputError[] = [];
  const comparisons = [];
  for (const folder of folders) {
    try {
      const { comparison } = (await plan.studies.of(folder)).analysis;
      comparisons.push(comparison);
      if (comparison) failures.push(...failure(gateFailure(comparison, gate), folder.path));
    } catch (error) {
      failures.push(asInputError(error, folder.path));
    }
  }
  const { regressions, uncompared, isJudged } = await reviewIn(plan, gate === "incorrect" ? [] : folders);
  const empty = isJudged ? undefined : emptyGate(present(comparisons), gate);
  const pathOf = (digest: string): string | undefined => folders.find(({ number }) => number === digest)?.path;
  for (const one of regressions.filter(({ isDrift }) => !isDrift))
    failures.push(...failure(plain(plan.templates.phrase("regression", one)), pathOf(one.after.digest)));
  // Where nothing was judged, each of these is the reason.
  for (const one of uncompared.filter(({ failsGate }) => failsGate || empty))
    failures.push(...failure(plain(plan.templates.phrase("uncompared", one)), pathOf(one.own.digest)));
  const isFirst = empty && gate !== "incorrect" && uncompared.length === 0;
  const remedy =
    ": no earlier digest measured the same on this GPU and workload. Build a first digest without the gate";
  return [...failure(isFirst ? empty + remedy : empty), ...failures];
}
