import { realpathSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import { openProject } from "../project/config.js";
import { folderAt } from "../project/data-folders.js";
import type { Analysis } from "../study/analysis.js";
import { readSpec } from "../study/description.js";
import { loadStudy } from "../study/from-folder.js";
import { InputError } from "../support/errors.js";
import { printAnalysis, type ReportOptions } from "./print-analysis.js";
import type { Terminal } from "./terminal.js";

const IN_RUN_YAML = ["cc", "sms", "decimal", "column", "pair", "margin", "sameWork"];

/** Prints the analysis of a folder with a run.yaml, inside a project or not. Notes and links are `build`'s. */
export async function printFolder(terminal: Terminal, typed: string, options: ReportOptions): Promise<Analysis> {
  const stray = IN_RUN_YAML.find((name) => name in options);
  if (stray) throw new InputError(`with a folder, ${stray} is set in its run.yaml and not on the command line`, typed);
  const absolute = realpathSync(typed);
  const here = openProject(process.cwd());
  const project = /^\.|[\\/]\./.test(relative(here.files.root, absolute) || ".")
    ? openProject(dirname(absolute))
    : here;
  const path = relative(project.files.root, absolute).replaceAll("\\", "/");
  const folder = folderAt(path) ?? { id: basename(path), number: "", path };
  const { analysis, warnings } = await loadStudy(project, readSpec(project, folder), {
    onProgress: terminal.progress(),
  });
  if (analysis.series.length === 0) throw new InputError("this digest has no captures of its own", typed);
  for (const warning of warnings) terminal.problem("warning", warning);
  printAnalysis(terminal, analysis, options.format);
  return analysis;
}
