import { renderAnalysis } from "./pages/markdown/page.js";
import type { Analysis } from "./study/analysis.js";
import { type CompareOptions, compareFiles } from "./study/compare-files.js";
import { analyseFiles, type FileOptions } from "./study/from-files.js";
import { type CompareJson, compareJson, type ReportJson, reportJson } from "./study/json.js";
import type { InputError } from "./support/errors.js";

export { type OccupancyQuery, type OccupancyReport, occupancyReport as occupancy } from "./gpu/occupancy-report.js";
export { InputError } from "./support/errors.js";
export type { CompareJson, CompareOptions, FileOptions as ReportOptions, ReportJson };

export interface Result<Data> {
  /** What `--format json` prints. */
  data: Data;
  markdown(): string;
}

export interface BuildOptions {
  /** A folder of the project; the working folder by default. */
  root?: string;
  /** Digests to build, by number or folder name; all by default. */
  only?: string[];
  /** Write nothing. */
  check?: boolean;
  force?: boolean;
  /** Also analyse again the digests that an older release made. */
  refresh?: boolean;
}

export interface BuildResult {
  /** Files written or removed; with `check`, those that would be. */
  changed: string[];
  /** Generated pages whose data folder is gone. */
  orphans: string[];
  errors: InputError[];
  warnings: InputError[];
}

function result<Data>(analysis: Analysis, data: Data): Result<Data> {
  return { data, markdown: () => renderAnalysis(analysis) };
}

/** Analyses captures. Several files are repeats of one program. */
export async function report(files: string | string[], options: FileOptions = {}): Promise<Result<ReportJson>> {
  const analysis = await analyseFiles({ "": [files].flat() }, options);
  return result(analysis, reportJson(analysis));
}

/** Compares two builds. One file is one run. */
export async function compare(
  baseline: string | string[],
  candidate: string | string[],
  options: CompareOptions = {},
): Promise<Result<CompareJson>> {
  const analysis = await compareFiles([baseline].flat(), [candidate].flat(), options);
  return result(analysis, compareJson(analysis, analysis.comparison));
}

/** Generates a project's digests. A digest that fails is listed in `errors`, and the others are still built. */
export async function build({
  root = process.cwd(),
  check = false,
  ...options
}: BuildOptions = {}): Promise<BuildResult> {
  const [{ openProject }, { planBuild }, { applyChanges }] = await Promise.all([
    import("./project/config.js"),
    import("./build/plan.js"),
    import("./build/apply.js"),
  ]);
  const project = openProject(root);
  const { changes, orphans, errors, warnings } = await planBuild(project, { ...options, prove: check });
  if (!check) applyChanges(project.files, changes);
  return { changed: changes.map(({ path }) => path), orphans, errors, warnings };
}
