import { InvalidArgumentError } from "commander";
import type { TimedKernel } from "../../compare/timed-kernel.js";
import { type History, historyOf } from "../../history/history.js";
import type { MeasuredDigest } from "../../history/measurements.js";
import { focusOf } from "../../pages/digest.js";
import { historyView } from "../../pages/history-view.js";
import { projectTemplates } from "../../pages/markdown/overrides.js";
import { goesBy } from "../../profile/labels.js";
import { openProject, type Project, pagePath } from "../../project/config.js";
import { listDataFolders } from "../../project/data-folders.js";
import { possibleDates } from "../../project/yaml/dates.js";
import { type MeasuredRecord, measuredDigests } from "../../records/history-file.js";
import { readReference } from "../../records/references.js";
import { readSpec } from "../../study/description.js";
import { loadStudy } from "../../study/from-folder.js";
import { measurementsOf } from "../../study/history-measurements.js";
import { distinct } from "../../support/collections.js";
import { asInputError, InputError } from "../../support/errors.js";
import { suggest } from "../../support/suggest.js";
import { fold } from "../../support/text.js";
import type { ExitCode, Registry } from "../command.js";
import { choice } from "../options.js";
import type { Terminal } from "../terminal.js";

interface Options {
  since?: string;
  format: "md" | "json";
}

function day(typed: string): string {
  const [only, second] = possibleDates(/^\s*\d{4}-\d\d?\s*$/.test(typed) ? `${typed}-01` : typed);
  if (only === undefined || second !== undefined)
    throw new InvalidArgumentError("Give a day such as 2027-03-15, or a month such as 2027-03.");
  return only;
}

/** Reads the data folders and not the pages, which may be out of date or missing. One at a time, to spare memory. */
async function readMeasurements(
  project: Project,
  isWanted: ((kernel: TimedKernel) => boolean) | undefined,
  terminal: Terminal,
): Promise<{ digests: MeasuredDigest[]; errors: InputError[] }> {
  const { folders, errors } = listDataFolders(project);
  if (folders.length === 0)
    throw new InputError('there are no digests here. "ncu-digest capture" starts one.', project.config.data);
  const records: MeasuredRecord[] = [];
  for (const folder of folders) {
    try {
      const study = await loadStudy(project, readSpec(project, folder), { onProgress: terminal.progress() });
      const measurements = measurementsOf(study, { focus: focusOf(study.analysis), isWanted });
      const { date, status = null, workstream = null, supersedes = [] } = study.spec.data;
      records.push({
        ...readReference(folder.id, "digest"),
        ...{ path: pagePath(project.config, folder.id), date, status, workstream, measurements },
        supersedes: supersedes.map((typed) => readReference(typed, "digest")),
      });
    } catch (error) {
      errors.push(asInputError(error, folder.path));
    }
  }
  return { digests: measuredDigests(records), errors };
}

async function history(terminal: Terminal, kernel: string | undefined, { since, format }: Options): Promise<ExitCode> {
  const project = openProject(process.cwd());
  const isWanted = kernel === undefined ? undefined : (one: TimedKernel) => goesBy(one, kernel);
  const { digests, errors } = await readMeasurements(project, isWanted, terminal);
  for (const error of errors) terminal.problem("error", error);
  const isWantedFigure = (name: string): boolean => kernel === undefined || fold(name) === fold(kernel);
  const found = historyOf(digests, { isWanted, isWantedFigure, since });
  const kernels = digests.flatMap(({ measurements }) => measurements.series.flatMap((one) => one.kernels));
  const figures = digests.flatMap(({ measurements }) => measurements.figures.map(({ name }) => name));
  const isEmpty = ({ series, figures: own }: History): boolean => series.length + own.length === 0;
  if (kernel !== undefined && isEmpty(found) && isEmpty(historyOf(digests, { isWanted, isWantedFigure }))) {
    const names = distinct([...kernels.map(({ label }) => label), ...figures]);
    throw new InputError(`no digest has measured a kernel or figure "${kernel}".${suggest(kernel, names)}`);
  }
  if (format === "json") terminal.print(`${JSON.stringify(found, null, 2)}\n`);
  else {
    const { templates } = await projectTemplates(project);
    terminal.print(
      templates.render("history", historyView(found, { config: project.config, isPage: false, kernel, since })),
    );
  }
  return errors.length > 0 ? 2 : 0;
}

export function define({ command, terminal, finish }: Registry): void {
  command(
    "history [name]",
    "print the course of a kernel, benchmark or other figure across the digests, and what became of the advice",
    "history blur --since 2027-03",
  )
    .option("--since <date>", "leave out what was measured before this day or month", day)
    .addOption(choice("--format <format>", "what to print", ["md", "json"], "md"))
    .action(async (kernel, options) => finish(await history(terminal, kernel, options)));
}
