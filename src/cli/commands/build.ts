import { applyChanges } from "../../build/apply.js";
import { type ChangedDigest, changedDigests } from "../../build/conclusions/changed.js";
import type { DifferenceView } from "../../build/conclusions/difference-view.js";
import { type Plan, planBuild } from "../../build/plan.js";
import type { PlannedFile } from "../../build/planned-file.js";
import { ageOf } from "../../build/standing/shelf.js";
import type { Gate } from "../../compare/gate.js";
import { figureText } from "../../pages/markdown/format.js";
import { assetFolder, openProject, pagePath } from "../../project/config.js";
import { isWithin } from "../../project/files.js";
import { hookFault } from "../../setup/site-advice.js";
import { distinct } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { naturalOrder } from "../../support/text.js";
import type { ExitCode, Registry } from "../command.js";
import { gateOption, targetOption } from "../options.js";
import type { Terminal } from "../terminal.js";

interface BuildOptions {
  check?: boolean;
  force?: boolean;
  refresh?: boolean;
  keep?: boolean;
  failOn?: Gate;
  requireTarget?: boolean;
}

const counted = (count: number): string => `${count} digest${count === 1 ? "" : "s"}`;

async function showStale(
  terminal: Terminal,
  { shelf, project }: Plan,
  stale: PlannedFile[],
  only: string[],
): Promise<void> {
  const { shortDiff } = await import("../../build/short-diff.js");
  const { config } = project;
  // A plain build may skip a digest whose inputs stand, but never one that is named.
  const standing = shelf.folders.filter((folder) => shelf.standingPage(folder));
  const fixFor = (path: string): string => {
    const owner = standing.find(
      (folder) => path === pagePath(config, folder.id) || isWithin(path, assetFolder(config, folder)),
    );
    return ["ncu-digest build", ...(owner ? [owner.number] : only)].join(" ");
  };
  for (const change of stale) {
    const { line, lines } = shortDiff(change);
    const state = change.content === null ? "no longer generated" : change.current === null ? "missing" : "out of date";
    const reason = [`${state}; run "${fixFor(change.path)}"`, ...lines].join("\n    ");
    terminal.problem("error", new InputError(reason, change.path, line));
  }
  const fixes = distinct(stale.map(({ path }) => `"${fixFor(path)}"`));
  terminal.note(`To fix this, run ${fixes.join(", ")} and commit the result.`);
}

function showPages(terminal: Terminal, changes: PlannedFile[], check: boolean | undefined): void {
  for (const { path, content } of changes.filter(({ path }) => path.endsWith(".md")))
    terminal.say(check ? `${path} will change at the next build` : `${content === null ? "removed" : "wrote"} ${path}`);
}

function differenceLine({ scope, kernel, what, before, after }: DifferenceView): string {
  const subject = [scope, kernel && `\`${kernel}\``].filter(Boolean).join(", ");
  const [from, to] = [before, after].map((side) => (side ? figureText(side) : "absent"));
  return `${subject && `${subject}: `}${what} goes from ${from} to ${to}`;
}

function showConclusions(terminal: Terminal, changed: ChangedDigest[], verb: string): void {
  for (const { record, differences, adrs, citers } of changed) {
    const lines = differences.map(differenceLine);
    const resting = adrs.map(({ name, title, status }) =>
      [name, title, status && `(${status})`].filter(Boolean).join(" "),
    );
    if (adrs.length > 0) lines.push(`ADRs that rest on it: ${resting.join("; ")}`);
    if (citers.length > 0) lines.push(`Notes that cite it: ${citers.join(", ")}`);
    terminal.say([`Research-${record.number} (${record.title}) ${verb} differently:`, ...lines].join("\n    "));
  }
}

function showOtherReleases(terminal: Terminal, { kept, shelf }: Plan): void {
  for (const age of ["older", "newer"] as const) {
    const pages = [...kept.values()].filter((page) => ageOf(page) === age);
    if (pages.length === 0) continue;
    const releases = distinct(pages.map(({ origin }) => origin.release)).sort(naturalOrder);
    const isBlind = pages.some(({ origin }) => origin.inputs === null) && !shelf.early.past.isWhole;
    const parts = [
      `Left as reviewed: ${counted(pages.length)} from ${releases[1] ? `${age} releases` : `${age === "older" ? "an" : "a"} ${age} release`} (${releases.join(", ")}).`,
      age === "older"
        ? '"ncu-digest build --refresh --check" lists what this release would conclude differently.'
        : "Upgrade ncu-digest to change them.",
      isBlind && "Without Git's whole history, a change to their captures or templates can go unseen.",
    ];
    terminal.say(parts.filter(Boolean).join(" "));
  }
}

/** An upgrade alone fails no check, although it words the overview pages anew. */
function staleIn({ changes, overviewChanges, shelf, digests, project }: Plan): PlannedFile[] {
  const pages = shelf.folders.map((folder) => shelf.pageOf(folder));
  const isUpgrade =
    project.config.overviews === "committed" &&
    digests.length === 0 &&
    pages.length > 0 &&
    pages.every((page) => page && ageOf(page) !== "current");
  return isUpgrade && changes.length === overviewChanges.length ? [] : changes;
}

async function failedGates(plan: Plan, gate: Gate | undefined, requireTarget = false): Promise<InputError[]> {
  if (!gate && !requireTarget) return [];
  const { gateFailures, targetFailures } = await import("../../build/gate.js");
  return [...(gate ? await gateFailures(plan, gate) : []), ...(requireTarget ? await targetFailures(plan) : [])];
}

async function build(
  terminal: Terminal,
  only: string[],
  { check, failOn, requireTarget, ...options }: BuildOptions,
): Promise<ExitCode> {
  const project = openProject(process.cwd());
  const plan = await planBuild(project, { ...options, only, prove: check, onProgress: terminal.progress() });
  const changed = changedDigests(plan);
  if (!check) applyChanges(project.files, plan.changes);
  for (const warning of [...plan.warnings, ...hookFault(project)]) terminal.problem("warning", warning);
  const orphaned =
    "this page was generated, but its data folder is gone. Delete it and its assets, or restore the folder.";
  for (const path of plan.orphans) terminal.problem(check ? "error" : "warning", new InputError(orphaned, path));
  for (const error of plan.errors) terminal.problem("error", error);

  const isPreview = check && options.refresh;
  const stale = check && !isPreview ? staleIn(plan) : [];
  if (stale.length > 0) await showStale(terminal, plan, stale, only);
  else if (!isPreview) showPages(terminal, plan.changes, check);
  showConclusions(terminal, changed, check ? "would conclude" : "now concludes");
  showOtherReleases(terminal, plan);
  const errors = plan.errors.length > 0 ? `, ${plan.errors.length} with errors` : "";
  if (isPreview)
    terminal.say(`${changed.length} of ${counted(plan.digests.length)} would conclude differently${errors}.`);
  else if (stale.length === 0) terminal.say(`${counted(plan.digests.length + plan.kept.size)} up to date${errors}.`);

  const gated = await failedGates(plan, failOn, requireTarget);
  for (const failure of gated) terminal.problem("error", failure);
  if (plan.errors.length > 0) return 2;
  const failsCheck = isPreview ? changed.length > 0 : check && stale.length + plan.orphans.length > 0;
  return gated.length > 0 || failsCheck ? 1 : 0;
}

export function define({ command, terminal, finish }: Registry): void {
  command(
    "build [digests...]",
    "generate the pages of the digests that changed",
    "build",
    "build 0734 --check",
    "build --refresh --check",
  )
    .option("--check", "write nothing; show what is stale and exit 1 if anything is")
    .option(
      "--refresh",
      "also analyse again what an older release made; with --check, list the conclusions that would change",
    )
    .option("--keep", "leave the pages of other releases as they are, although the config or templates changed")
    .option("--force", "overwrite pages that were written or edited by hand, or made by a newer release")
    .addOption(gateOption())
    .addOption(targetOption())
    .action(async (only, options) => finish(await build(terminal, only, options)));
}
