import { posix } from "node:path";
import type { Project } from "../../project/config.js";
import type { DataFolder } from "../../project/data-folders.js";
import { matching } from "../../project/glob.js";
import type { RunSpec } from "../../project/run-schema.js";
import { writeWhole } from "../../project/whole-file.js";
import { readSpec } from "../../study/description.js";
import { InputError } from "../../support/errors.js";
import { describeResults, FAILED, failedOn, failureOf, sourcesIn } from "../folder/describe.js";
import { type FileKind, fileFor, patternFor } from "../folder/file-names.js";
import { RESULTS_FILE, resultsCsv, resultsHeader } from "../folder/results-csv.js";
import type { Journal, Store, Writer } from "../journal.js";
import type { CaptureOrder } from "../plan/order.js";
import { needsTimingRuns, type Step } from "../plan/steps.js";
import { RunFileEdit } from "./run-file-edit.js";

/** The lines of the folder's results file, or only the header that it would have. */
export function resultLines({ files }: Project, folder: DataFolder, order: CaptureOrder): string[] {
  const path = posix.join(folder.path, RESULTS_FILE);
  return files.exists(path) ? files.text(path).trimEnd().split(/\r?\n/) : [resultsHeader(order)];
}

/** Adds a capture's files to a digest, and to its run.yaml only what is needed to find them. */
export class ExistingStore implements Store {
  /** How many of the journal's unprofiled runs are in the results file. */
  private written = 0;

  constructor(
    private readonly project: Project,
    readonly folder: DataFolder,
    private readonly order: CaptureOrder,
  ) {}

  async addFile(kind: FileKind, step: Step, journal: Journal, write: Writer): Promise<void> {
    const path = this.pathOf(fileFor(kind, step, step.run));
    if (this.project.files.exists(path)) throw new InputError("this file is there already, and is left as it is", path);
    await write(this.project.files.locate(path));
    const isRun = kind === "timing" || (kind === "counters" && !needsTimingRuns(this.order) && step.run === 1);
    this.list(isRun ? "captures" : "counters", kind, step);
    // A profile's only pass was its run. Beside timing runs, it only lends its counters.
    if (kind === "timing" && this.project.files.exists(this.pathOf(fileFor("counters", step))))
      this.list("counters", "counters", { ...step, run: 1 });
    this.edit((edit, { sources, programs }) => {
      if (programs) for (const [key, sum] of Object.entries(journal.programs)) edit.set(["programs", key], sum);
      if (kind === "source" && !sources && sourcesIn(journal).length > 0) edit.set(["sources"], sourcesIn(journal));
    });
    if (kind === "timing" && !this.order.endToEnd) this.clearFailure(step, journal);
  }

  update(journal: Journal): void {
    const hasResults = journal.unprofiled.length > 0;
    if (hasResults) this.addResults(journal);
    this.edit((edit, { results, variants }) => {
      if (hasResults && !results)
        for (const [key, value] of Object.entries(describeResults(this.order, journal))) edit.set([key], value);
      for (const { variant } of journal.failures) {
        const lines = (variants?.[variant]?.description ?? "").split("\n");
        const own = lines.filter((line) => line && !line.startsWith(FAILED));
        edit.set(["variants", variant, "description"], [failureOf(variant, journal), ...own].join("\n"));
      }
    });
    const last = journal.unprofiled.at(-1);
    if (last) this.clearFailure(last.step, journal);
  }

  /** A setting that crashes now and then is cleared only by all the runs that it lacked. People's own lines stay. */
  private clearFailure({ variant, workload, round }: Step, journal: Journal): void {
    if (round < this.order.runs || failureOf(variant, journal)) return;
    this.edit((edit, { variants }) => {
      const [first = "", ...own] = (variants?.[variant]?.description ?? "").split("\n");
      if (failedOn(first, workload)) edit.set(["variants", variant, "description"], own.join("\n") || undefined);
    });
  }

  /** Reads the file afresh, since a person or a capture on another machine may have added to it. */
  private addResults({ unprofiled }: Journal): void {
    const earlier = resultLines(this.project, this.folder, this.order);
    const path = this.project.files.locate(this.pathOf(RESULTS_FILE));
    writeWhole(path, resultsCsv(earlier, unprofiled.slice(this.written)));
    this.written = unprofiled.length;
  }

  private pathOf(name: string): string {
    return posix.join(this.folder.path, name);
  }

  /** Reads run.yaml afresh, since someone may be editing it during a long capture. */
  private edit(change: (edit: RunFileEdit, spec: RunSpec) => void): void {
    const { spec } = readSpec(this.project, this.folder);
    const edit = new RunFileEdit(this.project, spec.path);
    change(edit, spec.data);
    edit.save();
  }

  /** Makes sure that run.yaml finds the step's file under this key. A wildcard could bring back a run that was left out. */
  private list(key: "captures" | "counters", kind: FileKind, step: Step): void {
    const { variant, workload } = step;
    this.edit((edit, spec) => {
      const own = spec.variants?.[variant]?.[key];
      const listed = own ?? spec[key];
      const finds = (pattern: string): boolean =>
        matching(
          this.project.files,
          this.folder.path,
          pattern.replaceAll("{variant}", variant).replaceAll("{workload}", workload),
        ).includes(fileFor(kind, step, step.run));
      const isFound = listed ? listed.some(finds) : key === "captures" || variant + workload !== "";
      if (!isFound)
        edit.append(own ? ["variants", variant, key] : [key], listed ?? [], patternFor(kind, step, step.run));
    });
  }
}
