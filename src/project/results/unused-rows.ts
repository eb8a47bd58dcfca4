import { posix } from "node:path";
import { InputError } from "../../support/errors.js";
import { suggest } from "../../support/suggest.js";
import { fold } from "../../support/text.js";
import { resultFiles } from "../capture-files.js";
import type { Project } from "../config.js";
import { fileIn, listDataFolders, RUN_FILE } from "../data-folders.js";
import { type RunSpec, referencesOf, runSchema } from "../run-schema.js";
import { readYaml } from "../yaml/yaml-file.js";
import type { ResultRow } from "./results-table.js";

export function isUsedBy(
  { variants = {}, workloads = [], correctness = [] }: Pick<RunSpec, "variants" | "workloads" | "correctness">,
  { variant, workload }: ResultRow,
): boolean {
  const has = (names: string[], name: string): boolean => names.some((other) => fold(other) === fold(name));
  const builds = [...Object.keys(variants), ...referencesOf({ correctness })];
  const isOwn = has(builds, variant) || builds.length === 0 || (builds.length === 1 && variant === "");
  return isOwn && (workloads.length === 0 || workload === "" || has(workloads, workload));
}

/** One results file can serve several digests. */
function digestsReading(project: Project, path: string): RunSpec[] {
  return listDataFolders(project).folders.flatMap((folder) => {
    try {
      const file = fileIn(project, folder, RUN_FILE);
      if (!file || !project.files.text(file).includes(posix.basename(path))) return [];
      const { data } = readYaml(project.files, file, runSchema);
      return resultFiles(data).some((name) => posix.join(folder.path, name) === path) ? [data] : [];
    } catch (error) {
      // That digest reports its own fault when it is built.
      if (error instanceof InputError) return [];
      throw error;
    }
  });
}

/** The rows that no digest of the project uses, such as those with a mistyped name. */
export function unusedRows(project: Project, path: string, spec: RunSpec, rows: ResultRow[]): ResultRow[] {
  const spare = rows.filter((row) => !isUsedBy(spec, row));
  const others = spare.length > 0 ? digestsReading(project, path) : [];
  return spare.filter((row) => !others.some((other) => isUsedBy(other, row)));
}

export function unusedRowWarning(path: string, spec: RunSpec, row: ResultRow): InputError {
  const { variants = {}, workloads = [] } = spec;
  const [kind, name, valid] = isUsedBy({ ...spec, workloads: [] }, row)
    ? ["workload", row.workload, workloads]
    : ["variant", row.variant, Object.keys(variants)];
  const reason =
    name === ""
      ? "it has no variant. Fill it in on every row."
      : `no digest has the ${kind} "${name}".${suggest(name, valid)}`;
  return new InputError(`this row is not used, since ${reason}`, path, row.line);
}
