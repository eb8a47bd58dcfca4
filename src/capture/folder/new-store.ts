import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../../project/config.js";
import type { DataFolder } from "../../project/data-folders.js";
import type { RunSpec } from "../../project/run-schema.js";
import { writeWhole } from "../../project/whole-file.js";
import type { Journal, Store, Writer } from "../journal.js";
import { areTracked, type Machine } from "../machine.js";
import type { CaptureOrder } from "../plan/order.js";
import type { Step } from "../plan/steps.js";
import { createFolder, freeFolder, writeDescription } from "./data-folder.js";
import { describeCapture, sourcesIn } from "./describe.js";
import { type FileKind, fileFor } from "./file-names.js";
import { tryLock } from "./lock.js";
import { RESULTS_FILE, resultsCsv, resultsHeader } from "./results-csv.js";

/** What a new digest takes from an earlier one. */
export interface StoredBaseline {
  resultRows(journal: Journal): string[];
  describe(own: RunSpec, journal: Journal): RunSpec;
}

const NO_STORED_BASELINE: StoredBaseline = { resultRows: () => [], describe: (own) => own };

/** Stores a capture as a new digest. Its folder appears with the first profile, since one without cannot be built. */
export class NewStore implements Store {
  folder: DataFolder | null = null;

  constructor(
    private readonly project: Project,
    private readonly order: CaptureOrder,
    private machine: Machine,
    private readonly baseline = NO_STORED_BASELINE,
  ) {
    // A taken number, or a data folder that cannot be made, shows before anything runs.
    freeFolder(project, order.title, order.number);
    mkdirSync(project.files.locate(project.config.data), { recursive: true });
  }

  async addFile(kind: FileKind, step: Step, journal: Journal, write: Writer): Promise<void> {
    const { project, order, machine } = this;
    // A source file that Git has never seen is an uncommitted change too.
    if (kind === "source" && machine.dirty === false && !areTracked(project.files.root, sourcesIn(journal)))
      this.machine = { ...machine, dirty: true };
    const folder = this.folder ?? freeFolder(project, order.title, order.number);
    const target = this.folder ? project.files.locate(folder.path) : createFolder(project, folder);
    // An --into that is typed meanwhile must wait.
    if (!this.folder) tryLock(target);
    try {
      // The first run.yaml comes before any capture; later ones come after the file that they name.
      if (!this.folder) this.describe(folder, journal);
      await write(join(target, fileFor(kind, step, step.run)));
      this.update(journal);
    } catch (error) {
      if (!this.folder) rmSync(target, { recursive: true });
      throw error;
    }
    this.folder = folder;
  }

  update(journal: Journal): void {
    if (this.folder) this.describe(this.folder, journal);
  }

  private describe(folder: DataFolder, journal: Journal): void {
    const { project, order, machine, baseline } = this;
    if (journal.unprofiled.length > 0)
      writeWhole(
        join(project.files.locate(folder.path), RESULTS_FILE),
        resultsCsv([resultsHeader(order), ...baseline.resultRows(journal)], journal.unprofiled),
      );
    writeDescription(project, folder, baseline.describe(describeCapture(order, journal, machine), journal));
  }
}
