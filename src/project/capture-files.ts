import { posix } from "node:path";
import { escapePath, globSync, isDynamicPattern } from "tinyglobby";
import { distinct, present } from "../support/collections.js";
import { suggest } from "../support/suggest.js";
import { naturalOrder } from "../support/text.js";
import type { ProjectFiles } from "./files.js";
import type { RunSpec } from "./run-schema.js";
import type { KeyPath, YamlFile } from "./yaml-file.js";

/** The files of one variant on one workload, relative to the data folder. Names are empty where there is only one. */
export interface CaptureSet {
  variant: string;
  workload: string;
  runs: string[];
  counters: string[];
}

const TABLES = /\.(?:csv|tsv)(?:\.gz)?$/i;
const OTHER_CAPTURES = /\.(?:txt|log|ncu-rep)(?:\.gz)?$/i;

export function resultFiles({ results, endToEnd = [], correctness = [] }: RunSpec): string[] {
  return present([results, ...[...endToEnd, ...correctness].map(({ file }) => file)]).map((file) =>
    posix.normalize(file),
  );
}

function matching(files: ProjectFiles, folder: string, pattern: string): string[] {
  const parts = pattern.split("/");
  const firstWild = parts.findIndex((part) => isDynamicPattern(part));
  const fixed = parts.slice(0, firstWild < 0 ? -1 : firstWild).join("/") || (pattern.startsWith("/") ? "/" : ".");
  const wild = parts.slice(firstWild).join("/");
  // The fixed part is checked before anything is listed, and the rest can only go down.
  const cwd = files.locate(posix.isAbsolute(fixed) ? fixed : posix.join(folder, fixed));
  if (/\.\.|[{,(|]\//.test(wild)) return [];
  if (firstWild < 0 || files.exists(posix.join(folder, pattern)))
    return files.exists(posix.join(folder, pattern)) ? [posix.normalize(pattern)] : [];
  const found = globSync(wild, { cwd, followSymbolicLinks: false, expandDirectories: false });
  return found.map((file) => posix.join(fixed, file)).sort(naturalOrder);
}

function defaultRuns(files: ProjectFiles, folder: string): string[] {
  const names = files
    .list(folder)
    .filter((entry) => !entry.isDirectory())
    .map(({ name }) => name);
  const tables = names.filter((name) => TABLES.test(name));
  return tables.length > 0 ? tables : names.filter((name) => OTHER_CAPTURES.test(name));
}

/** Finds each variant's and workload's files, and the tables in the folder that nothing names. */
export function findCaptures(
  files: ProjectFiles,
  folder: string,
  spec: YamlFile<RunSpec>,
): { sets: CaptureSet[]; unused: string[] } {
  const { variants = { "": {} }, workloads = [""], summarises } = spec.data;
  const results = resultFiles(spec.data);
  const matched = new Map<string, { at: KeyPath; any: boolean }>();

  function filesOf(variant: string, workload: string, key: "captures" | "counters"): string[] {
    const own = variants[variant]?.[key];
    const given = own ?? spec.data[key];
    const stem = [variant && "{variant}", workload && "{workload}"].filter(Boolean).join("-");
    const usual = key === "captures" ? [`${stem}-run[-_.0-9]*`, `${stem}.csv*`] : [`${stem}-full*`];
    if (!given && stem === "") return key === "captures" ? defaultRuns(files, folder) : [];
    return distinct(
      (given ?? usual).flatMap((pattern) => {
        const forward = pattern.replaceAll("\\", "/");
        const fill = (name: string): string =>
          isDynamicPattern(forward.replace(/\{(?:variant|workload)\}/g, "")) ? escapePath(name) : name;
        const found = matching(
          files,
          folder,
          forward.replaceAll("{variant}", () => fill(variant)).replaceAll("{workload}", () => fill(workload)),
        );
        if (given)
          matched.set(pattern, {
            at: own ? ["variants", variant, key] : [key],
            any: matched.get(pattern)?.any || found.length > 0,
          });
        return found;
      }),
    );
  }

  const sets = Object.keys(variants).flatMap((variant) =>
    workloads.map((workload) => {
      const counters = filesOf(variant, workload, "counters");
      const runs = filesOf(variant, workload, "captures").filter(
        (file) => !results.includes(file) && !counters.includes(file),
      );
      return { variant, workload, runs, counters };
    }),
  );
  const inFolder = defaultRuns(files, folder);
  for (const [pattern, { at, any }] of matched) {
    if (!any) throw spec.error(at, `no file matches "${pattern}".${suggest(pattern, inFolder)}`);
  }
  const filled = sets.filter(({ runs }) => runs.length > 0);
  for (const key of ["variant", "workload"] as const) {
    const empty = sets.find((set) => set[key] !== "" && !filled.some((other) => other[key] === set[key]));
    if (!empty) continue;
    const example = `${[empty.variant, empty.workload].filter(Boolean).join("-")}-run1.csv`;
    throw spec.error(
      [`${key}s`, empty[key]],
      `${key} "${empty[key]}" has no captures. Name them like ${example}, or set captures: to a glob.`,
    );
  }
  if (filled.length === 0 && !summarises) {
    throw spec.error(
      [],
      "this folder has no captures. Add a CSV from: ncu --csv --page raw --log-file capture.csv ./app",
    );
  }
  const used = new Set([...results, ...filled.flatMap(({ runs, counters }) => [...runs, ...counters])]);
  return { sets: filled, unused: spec.data.captures ? [] : inFolder.filter((file) => !used.has(file)) };
}
