import { applyChanges } from "../../build/apply.js";
import { type Plan, planBuild } from "../../build/plan.js";
import { emptyGate, type Gate, gateFailure } from "../../compare/gate.js";
import { openProject } from "../../project/config.js";
import { present } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import type { ExitCode, Registry } from "../command.js";
import { gateOption } from "../options.js";
import type { Terminal } from "../terminal.js";

interface BuildOptions {
  check?: boolean;
  force?: boolean;
  failOn?: Gate;
}

async function showStale(terminal: Terminal, { changes }: Plan, only: string[]): Promise<void> {
  const { shortDiff } = await import("../../build/short-diff.js");
  const fix = ["ncu-digest build", ...only].join(" ");
  for (const change of changes) {
    const { line, lines } = shortDiff(change);
    const state = change.content === null ? "no longer generated" : change.current === null ? "missing" : "out of date";
    terminal.problem("error", new InputError([`${state}; run "${fix}"`, ...lines].join("\n    "), change.path, line));
  }
  terminal.note(`To fix this, run "${fix}" (or "npm run digest") and commit the result.`);
}

function showWritten(terminal: Terminal, { changes, digests, errors }: Plan): void {
  for (const { path } of changes.filter((change) => change.path.endsWith(".md"))) terminal.say(`wrote ${path}`);
  const count = `${digests.length} digest${digests.length === 1 ? "" : "s"}`;
  terminal.say(errors.length > 0 ? `${count} up to date, ${errors.length} with errors.` : `${count} up to date.`);
}

function gateFailures({ digests }: Plan, gate: Gate): InputError[] {
  const failure = (reason: string | null | undefined, file?: string): InputError[] =>
    reason ? [new InputError(`${reason} (--fail-on ${gate})`, file)] : [];
  return [
    ...failure(emptyGate(present(digests.map(({ study }) => study.analysis.comparison)), gate)),
    ...digests.flatMap(({ study: { folder, analysis } }) =>
      failure(analysis.comparison && gateFailure(analysis.comparison, gate), folder.path),
    ),
  ];
}

async function build(terminal: Terminal, only: string[], { check, force, failOn }: BuildOptions): Promise<ExitCode> {
  const project = openProject(process.cwd());
  const plan = await planBuild(project, { only, force, onProgress: terminal.progress() });
  if (!check) applyChanges(project.files, plan.changes);
  for (const warning of plan.warnings) terminal.problem("warning", warning);
  for (const path of plan.orphans) {
    terminal.problem(
      check ? "error" : "warning",
      new InputError(
        "this page was generated, but its data folder is gone. Delete it and its assets, or restore the folder.",
        path,
      ),
    );
  }
  for (const error of plan.errors) terminal.problem("error", error);
  if (check && plan.changes.length > 0) await showStale(terminal, plan, only);
  else showWritten(terminal, plan);

  const gated = failOn ? gateFailures(plan, failOn) : [];
  for (const failure of gated) terminal.problem("error", failure);
  if (plan.errors.length > 0) return 2;
  return gated.length > 0 || (check && plan.changes.length + plan.orphans.length > 0) ? 1 : 0;
}

export function define({ command, terminal, finish }: Registry): void {
  command("build [digests...]", "generate the digests, the index and the decisions page", "build", "build 0734 --check")
    .option("--check", "write nothing; show what is stale and exit 1 if anything is")
    .option("--force", "overwrite pages that were written or edited by hand")
    .addOption(gateOption())
    .action(async (only, options) => finish(await build(terminal, only, options)));
}
