import type { Step } from "../plan/steps.js";

export type FileKind = Step["kind"] | "source";
type Names = Pick<Step, "variant" | "workload">;

export function fileFor(kind: FileKind, { variant, workload }: Names, run: number | string = ""): string {
  const end = kind === "thorough" ? "full.csv.gz" : kind === "source" ? "full.source.csv.gz" : `run${run}.csv`;
  return [variant, workload, end].filter(Boolean).join("-");
}

/** How run.yaml names every file of this kind, in a folder that has names like these. */
export function patternFor(kind: FileKind, { variant, workload }: Names, run: number | string = "[0-9]*"): string {
  return fileFor(kind, { variant: variant && "{variant}", workload: workload && "{workload}" }, run);
}
