import type { Step } from "../plan/steps.js";

export type FileKind = Step["kind"] | "source";
type Names = Pick<Step, "variant" | "workload">;

export function fileFor(kind: FileKind, { variant, workload }: Names, run: number | string = ""): string {
  const full = Number(run) > 1 ? `full${run}` : "full";
  const ends: Partial<Record<FileKind, string>> = {
    counters: `${full}.csv.gz`,
    source: `${full}.source.csv.gz`,
    timeline: "timeline.trace.json.gz",
  };
  const end = ends[kind] ?? `run${run}.csv`;
  return [variant, workload, end].filter(Boolean).join("-");
}

/** How run.yaml names every file of this kind, in a folder that has names like these. */
export function patternFor(kind: FileKind, { variant, workload }: Names, run: number | string = "[0-9]*"): string {
  return fileFor(kind, { variant: variant && "{variant}", workload: workload && "{workload}" }, run);
}

/** The highest number of these files' passes for counters, or 0. */
export function lastPassIn(files: string[], names: Names): number {
  const numberOf = (file: string): number => Number(/(\d*)\.csv\.gz$/.exec(file)?.[1] || 1);
  return Math.max(0, ...files.filter((file) => file === fileFor("counters", names, numberOf(file))).map(numberOf));
}
