import { posix } from "node:path";
import { escapePath, isDynamicPattern } from "tinyglobby";
import { distinct, groupBy, present } from "../support/collections.js";
import { suggest } from "../support/suggest.js";
import { fold } from "../support/text.js";
import { NOTES_FILE } from "./data-folders.js";
import type { ProjectFiles } from "./files.js";
import { LEFTOVER, type Listings, matching } from "./glob.js";
import { jsonFilesAmong } from "./results/benchmark-files.js";
import { type RunSpec, referencesOf } from "./run-schema.js";
import type { KeyPath, YamlFile } from "./yaml/yaml-file.js";

/** The files of one variant on one workload, relative to the data folder. Names are empty where there is only one. */
export interface CaptureSet {
  variant: string;
  workload: string;
  /** Empty for a variant whose turn had not come when a capture stopped. */
  runs: string[];
  counters: string[];
}

const TABLES = /\.(?:csv|tsv|trace\.json)(?:\.gz)?$/i;
const OTHER_CAPTURES = /\.(?:txt|log|ncu-rep|sqlite|nsys-rep)(?:\.gz)?$/i;
const EXTENSION = /\.(?:csv|tsv|txt|log|out|ncu-rep|trace\.json)(?:\.gz)?$/i;
/** What may follow `-full`: a number or a page's name, but not the rest of another variant's name. */
const COUNTERS_END = /-full(?:[-_]?\d+|[._][a-z]+|-(?:raw|details|source))*$/;

export function resultFiles({ results, endToEnd = [], correctness = [] }: RunSpec): string[] {
  return present([results, ...[...endToEnd, ...correctness].map(({ file }) => file)]).map((file) =>
    posix.normalize(file),
  );
}

function stemOf({ variant, workload }: Pick<CaptureSet, "variant" | "workload">): string {
  return [variant, workload].filter(Boolean).join("-");
}

/** Of the files that a default pattern found, those that are captures. A table stands for the log or report beside it. */
function usualFiles(found: string[], key: "captures" | "counters", stem: string): string[] {
  const bare = (file: string): string => file.replace(EXTENSION, "");
  return found.filter(
    (file) =>
      (EXTENSION.test(file) || !/\.\D/.test(file.slice(stem.length))) &&
      (TABLES.test(file) || !found.some((other) => TABLES.test(other) && bare(other) === bare(file))) &&
      (key === "captures" || COUNTERS_END.exec(bare(file).slice(stem.length))?.index === 0),
  );
}

/** For each file, the sets that take it in one of these roles. */
function claimsOn(sets: CaptureSet[], ...roles: ("runs" | "counters")[]): Map<string, { stem: string }[]> {
  const claims = sets.flatMap((set) => roles.flatMap((role) => set[role].map((file) => ({ file, stem: stemOf(set) }))));
  return groupBy(claims, ({ file }) => file);
}

/** A file that the patterns of both `unroll` and `unroll-full` match belongs to the longer name. */
function withOwnFiles(sets: CaptureSet[]): CaptureSet[] {
  const claims = claimsOn(sets, "runs", "counters");
  return sets.map((set) => {
    const own = stemOf(set);
    const isOwn = (file: string): boolean =>
      !claims.get(file)?.some(({ stem }) => stem !== own && stem.includes(own) && file.includes(stem));
    return { ...set, runs: set.runs.filter(isOwn), counters: set.counters.filter(isOwn) };
  });
}

/** Beside numbered runs, `unroll-full.csv` is not one more run of `unroll-full` but the counters of `unroll`. */
function withoutOthersCounters(sets: CaptureSet[]): CaptureSet[] {
  const lent = claimsOn(sets, "counters");
  return sets.map((set) => {
    const isLent = (file: string): boolean => file.replace(EXTENSION, "") === stemOf(set) && lent.has(file);
    return set.runs.every(isLent) ? set : { ...set, runs: set.runs.filter((file) => !isLent(file)) };
  });
}

function defaultRuns(files: ProjectFiles, folder: string): string[] {
  const names = files
    .list(folder)
    .filter((entry) => !entry.isDirectory() && !LEFTOVER.test(entry.name))
    .map(({ name }) => name);
  const tables = names.filter((name) => TABLES.test(name));
  const captures = tables.length > 0 ? tables : names.filter((name) => OTHER_CAPTURES.test(name));
  return [...captures, ...jsonFilesAmong(files, folder, names, captures.length === 0)];
}

/** A run.yaml that names a profiler had captures, and their page must not give way to its notes when they go missing. */
function hasNotesAlone(files: ProjectFiles, folder: string, { profiler }: RunSpec): boolean {
  return !profiler && files.list(folder).some(({ name }) => NOTES_FILE.test(name));
}

/** Finds each variant's and workload's files, and the tables in the folder that nothing names. */
export function findCaptures(
  files: ProjectFiles,
  folder: string,
  spec: YamlFile<RunSpec>,
): { sets: CaptureSet[]; unused: string[] } {
  const { variants = { "": {} }, workloads = [""], summarises, endToEnd = [], correctness = [] } = spec.data;
  const results = resultFiles(spec.data);
  const matched = new Map<string, { at: KeyPath; any: boolean }>();
  const listings: Listings = new Map();

  function filesOf(variant: string, workload: string, key: "captures" | "counters"): string[] {
    const own = variants[variant]?.[key];
    const given = own ?? spec.data[key];
    const stem = [variant && "{variant}", workload && "{workload}"].filter(Boolean).join("-");
    const usual =
      key === "captures"
        ? [`${stem}-run[-_.0-9]*`, `${stem}.csv*`, `${stem}.json*`, `${stem}.source.csv*`, `${stem}.trace.json*`]
        : [`${stem}-full*`];
    if (!given && stem === "") return key === "captures" ? defaultRuns(files, folder) : [];
    const all = distinct(
      (given ?? usual).flatMap((pattern) => {
        const forward = pattern.replaceAll("\\", "/");
        const fill = (name: string): string =>
          isDynamicPattern(forward.replace(/\{(?:variant|workload)\}/g, "")) ? escapePath(name) : name;
        const found = matching(
          files,
          folder,
          forward.replaceAll("{variant}", () => fill(variant)).replaceAll("{workload}", () => fill(workload)),
          listings,
        );
        if (given)
          matched.set(pattern, {
            at: own ? ["variants", variant, key] : [key],
            any: matched.get(pattern)?.any || found.length > 0,
          });
        return found;
      }),
    );
    if (given) return all;
    const captures = usualFiles(all, key, stemOf({ variant, workload }));
    return [...captures, ...jsonFilesAmong(files, folder, all, captures.length === 0)];
  }

  const claimed = Object.keys(variants).flatMap((variant) =>
    workloads.map((workload) => {
      const counters = filesOf(variant, workload, "counters");
      const runs = filesOf(variant, workload, "captures").filter(
        (file) => !results.includes(file) && !counters.includes(file),
      );
      return { variant, workload, runs, counters };
    }),
  );
  const sets = withOwnFiles(withoutOthersCounters(claimed));
  const inFolder = defaultRuns(files, folder);
  for (const [pattern, { at, any }] of matched) {
    if (!any) throw spec.error(at, `no file matches "${pattern}".${suggest(pattern, inFolder)}`);
  }
  const filled = sets.filter(({ runs }) => runs.length > 0);
  const used = new Set([...results, ...filled.flatMap(({ runs, counters }) => [...runs, ...counters])]);
  const unused = inFolder.filter((file) => !used.has(file));
  // End-to-end figures and scores make a digest by themselves.
  if (filled.length + unused.length === 0 && endToEnd.length + correctness.length > 0) return { sets, unused };
  // A name without files is a slip if files lie unclaimed; otherwise its runs are still to come.
  const isUnderWay = filled.length > 0 && unused.length === 0;
  const captured = {
    variant: new Set(filled.map(({ variant }) => variant)),
    workload: new Set(filled.map(({ workload }) => workload)),
  };
  const references = referencesOf(spec.data).map(fold);
  for (const key of ["variant", "workload"] as const) {
    const empty = sets.find(
      (set) => set[key] !== "" && !captured[key].has(set[key]) && !references.includes(fold(set.variant)),
    );
    if (!empty || isUnderWay) continue;
    const example = `${stemOf(empty)}-run1.csv`;
    throw spec.error(
      [`${key}s`, empty[key]],
      `${key} "${empty[key]}" has no captures. Name them like ${example}, or set captures: to a glob.`,
    );
  }
  if (filled.length === 0 && !summarises && !hasNotesAlone(files, folder, spec.data)) {
    throw spec.error(
      [],
      "this folder has no captures. Add a CSV from: ncu --csv --page raw --log-file capture.csv ./app",
    );
  }
  const isAwaited = ({ variant, workload }: CaptureSet): boolean =>
    !captured.variant.has(variant) && captured.workload.has(workload);
  return {
    sets: sets.filter((set) => set.runs.length > 0 || isAwaited(set)),
    unused: spec.data.captures ? [] : unused,
  };
}
