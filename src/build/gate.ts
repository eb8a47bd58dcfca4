import { emptyGate, type Gate, gateFailure } from "../compare/gate.js";
import { NO_TARGET, targetFailure } from "../compare/target.js";
import type { DataFolder } from "../project/data-folders.js";
import { readSpec } from "../study/description.js";
import { present } from "../support/collections.js";
import { asInputError, InputError } from "../support/errors.js";
import type { Plan } from "./plan.js";
import { followsAnother, regressionsIn, uncomparedIn } from "./regressions.js";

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
  const timesCount = gate !== "incorrect";
  for (const regression of timesCount ? await regressionsIn(plan, folders) : []) {
    const words = plain(plan.templates.phrase("regression", regression));
    failures.push(...failure(words, folders.find(({ number }) => number === regression.after.digest)?.path));
  }
  const empty = emptyGate(present(comparisons), gate);
  const isEmpty = empty && !(timesCount && (await followsAnother(plan, folders)));
  if (!isEmpty) return failures;
  const [near] = timesCount ? await uncomparedIn(plan, folders) : [];
  return [...failure(near ? `${empty}. ${plain(plan.templates.phrase("uncompared", near))}` : empty), ...failures];
}
