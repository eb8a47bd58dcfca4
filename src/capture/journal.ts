import type { Run } from "../model/run.js";
import type { DataFolder } from "../project/data-folders.js";
import type { FileKind } from "./folder/file-names.js";
import type { OwnSource } from "./folder/own-source.js";
import type { Step } from "./plan/steps.js";

export interface Profiled {
  step: Step;
  run: Run;
}

export interface Unprofiled {
  step: Step;
  seconds: number;
  /** As printed, in the order of the order's figures. */
  figures: string[];
}

/** A setting of a sweep that failed to build, or to run on one workload. */
export interface Failure {
  variant: string;
  step: Step;
  reason: string;
}

/** What a capture has found so far. */
export interface Journal {
  profiled: Profiled[];
  unprofiled: Unprofiled[];
  /** Of the printed speeds that have one, by name. */
  units: Map<string, string>;
  sources: { step: Step; page: OwnSource }[];
  timelines: Step[];
  failures: Failure[];
  /** What each variant ran on each workload, as a checksum. */
  programs: Record<string, string>;
}

/** Keeps a folder fit to build after every step, so that nothing is left to do when the process dies. */
export interface Store {
  /** Null until there is one. */
  readonly folder: DataFolder | null;
  /** `write` puts the step's file at the path that it is given. The journal has the step already. */
  addFile(kind: FileKind, step: Step, journal: Journal, write: Writer): Promise<void>;
  /** After a step that leaves no file of its own. */
  update(journal: Journal): void;
}

export type Writer = (path: string) => Promise<void> | void;
