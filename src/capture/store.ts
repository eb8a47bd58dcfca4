import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileBytes } from "../input/text/bytes.js";
import type { Run } from "../model/run.js";
import type { Project } from "../project/config.js";
import type { DataFolder } from "../project/data-folders.js";
import { writeWhole } from "../project/whole-file.js";
import {
  type CaptureOrder,
  describeCapture,
  type Finished,
  type Machine,
  RESULTS_FILE,
  WALL_TIME,
} from "./describe.js";
import { Cleaner } from "./folder/cleaner.js";
import { writeCompact } from "./folder/compact.js";
import { createFolder, freeFolder, writeDescription } from "./folder/data-folder.js";
import { fileFor, type Step } from "./steps.js";

/** Keeps a capture's folder fit to build after every step, so that nothing is left to do when the process dies. */
export class Store {
  /** Null until the first profile, since a folder without one cannot be built. */
  folder: DataFolder | null = null;
  readonly finished: Finished[] = [];
  private readonly rows: string[] = [];
  private readonly cleaner = new Cleaner();

  constructor(
    private readonly project: Project,
    private readonly order: CaptureOrder,
    private readonly machine: Machine,
  ) {
    // A taken number, or a data folder that cannot be made, shows before anything runs.
    freeFolder(project, order.title, order.number);
    mkdirSync(project.files.locate(project.config.data), { recursive: true });
  }

  addUnprofiled(step: Step, seconds: number, figures: string[]): void {
    if (step.kind === "unprofiled") {
      this.rows.push([step.variant, step.workload, step.run, seconds.toFixed(4), ...figures].join());
      if (this.folder) this.writeResults(this.folder);
    }
    this.finished.push({ step, run: null });
  }

  async addProfile(step: Step, run: Run, log: string): Promise<void> {
    const { project, order } = this;
    const folder = this.folder ?? freeFolder(project, order.title, order.number);
    const target = this.folder ? project.files.locate(folder.path) : createFolder(project, folder);
    const describe = (): void =>
      writeDescription(project, folder, describeCapture(order, [...this.finished, { step, run }], this.machine));
    try {
      // The first run.yaml comes before any capture; later ones come after the file that they name.
      if (!this.folder) {
        this.writeResults(folder);
        describe();
      }
      await writeCompact(fileBytes(log), join(target, fileFor(step)), this.cleaner.linesOf(run));
      if (this.folder) describe();
    } catch (error) {
      if (!this.folder) rmSync(target, { recursive: true });
      throw error;
    }
    this.folder = folder;
    this.finished.push({ step, run });
  }

  private writeResults(folder: DataFolder): void {
    if (this.rows.length === 0) return;
    const header = ["variant", "workload", "run", WALL_TIME, ...this.order.figures.map(({ name }) => name)].join();
    writeWhole(join(this.project.files.locate(folder.path), RESULTS_FILE), `${[header, ...this.rows].join("\n")}\n`);
  }
}
