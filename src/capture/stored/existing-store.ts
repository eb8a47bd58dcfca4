import { posix } from "node:path";
import type { Project } from "../../project/config.js";
import type { DataFolder } from "../../project/data-folders.js";
import { matching } from "../../project/glob.js";
import type { RunSpec } from "../../project/run-schema.js";
import { writeWhole } from "../../project/whole-file.js";
import { readSpec } from "../../study/description.js";
import { InputError } from "../../support/errors.js";
import { describeResults, FAILED, failureOf, sourcesIn } from "../folder/describe.js";
import { type FileKind, fileFor, patternFor } from "../folder/file-names.js";
import { RESULTS_FILE, resultsCsv } from "../folder/results-csv.js";
import type { Journal, Store, Writer } from "../journal.js";
import type { CaptureOrder } from "../plan/order.js";
import { isTimedApart, type Step } from "../plan/steps.js";
import { RunFileEdit } from "./run-file-edit.js";

/** Adds a capture's files to a digest, and to its run.yaml only what is needed to find them. */
export class ExistingStore implements Store {
  constructor(
    private readonly project: Project,
    readonly folder: DataFolder,
    private readonly order: CaptureOrder,
    /** The lines of its results file, or only a header. */
    private readonly results: string[],
  ) {}

  async addFile(kind: FileKind, step: Step, journal: Journal, write: Writer): Promise<void> {
    const path = this.pathOf(fileFor(kind, step, step.run));
    if (this.project.files.exists(path)) throw new InputError("this file is there already, and is left as it is", path);
    await write(this.project.files.locate(path));
    const isRun = kind === "timing" || (kind === "thorough" && !isTimedApart(this.order));
    this.list(isRun ? "captures" : "counters", kind, step);
    // A profile's only pass was its run. Beside timing runs, it only lends its counters.
    if (kind === "timing" && this.project.files.exists(this.pathOf(fileFor("thorough", step))))
      this.list("counters", "thorough", step);
    this.edit((edit, { sources, variants }) => {
      if (kind === "source" && !sources && sourcesIn(journal).length > 0) edit.set(["sources"], sourcesIn(journal));
      if (variants?.[step.variant]?.description?.startsWith(FAILED) && !failureOf(step.variant, journal))
        edit.set(["variants", step.variant, "description"], undefined);
    });
  }

  update(journal: Journal): void {
    const hasResults = journal.unprofiled.length > 0;
    if (hasResults)
      writeWhole(this.project.files.locate(this.pathOf(RESULTS_FILE)), resultsCsv(this.results, journal.unprofiled));
    this.edit((edit, { results, variants }) => {
      if (hasResults && !results)
        for (const [key, value] of Object.entries(describeResults(this.order))) edit.set([key], value);
      for (const { variant } of journal.failures)
        if (!variants?.[variant]?.description)
          edit.set(["variants", variant, "description"], failureOf(variant, journal));
    });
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
