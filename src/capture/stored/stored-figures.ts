// The scores and end-to-end figures of a digest, which `--against` measures again whether or not they are typed.
import type { EndToEnd, Result, Results, Score } from "../../compare/results.js";
import { printedNumber } from "../../input/text/numbers.js";
import type { Series } from "../../model/series.js";
import type { Project } from "../../project/config.js";
import { loadResults } from "../../project/results/load-results.js";
import type { Study } from "../../study/from-folder.js";
import { present } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { median } from "../../support/outliers.js";
import { suggest } from "../../support/suggest.js";
import { escapeRegExp, fold } from "../../support/text.js";
import { printedBy, WALL_TIME } from "../folder/results-csv.js";
import type { Journal } from "../journal.js";
import type { TypedOrder } from "../plan/order.js";
import { figureCalled, inUnitsOf, type PrintedFigure } from "../printed-figures.js";
import { typeAgain } from "./stored-digest.js";

/** Which of the digest's figures are checked only if they are typed. */
export interface Skips {
  scores: boolean;
  endToEnd: boolean;
}

const OWN_COMMAND = /--end-to-end[ =]+[^-\\ ]/;
/** Wall time includes CUDA's start-up, which differs from day to day whatever the build. */
const START_UP_SECONDS = 0.25;

const isCalled = (name: string) => (figure: { name: string }) => fold(figure.name) === fold(name);

export class StoredFigures {
  /** What is read from the new build's output. */
  readonly printed: PrintedFigure[];
  /** The stored variant's results for all that is checked. A score's are its reference's, where it names one. */
  private readonly results: Results;
  private readonly typedSpeeds: string[];
  /** The digest's unprofiled runs had a command of their own, which was not typed. */
  private readonly lacksCommand: boolean;

  constructor(
    project: Project,
    private readonly study: Study,
    private readonly stored: Series[],
    typed: TypedOrder,
    skips: Skips,
  ) {
    const { figures, command, endToEnd } = typed;
    const all = loadResults(project, study.folder, study.spec).results;
    const untyped = <T extends Result>(results: T[], isSkipped: boolean, names: string[]): T[] =>
      results.filter((one) => !isSkipped && !names.map(fold).includes(fold(one.name)) && this.valuesOf(one).length > 0);
    const typedScores = figures.filter(({ role }) => role === "score").map(({ name }) => name);
    this.typedSpeeds = figures.filter(({ role }) => role !== "score").map(({ name }) => name);
    // `--end-to-end` by itself asks for wall time, unless the digest has a better figure.
    if (endToEnd && figures.length === 0 && (all.endToEnd.length === 0 || all.endToEnd.some(isCalled(WALL_TIME))))
      this.typedSpeeds.push(WALL_TIME);
    this.lacksCommand = OWN_COMMAND.test(study.spec.data.reproducer ?? "") && (endToEnd ?? command) === command;
    if (this.lacksCommand && this.typedSpeeds.length > 0)
      throw typeAgain(study, "give its --end-to-end command again: its speeds were measured with that.");

    const speeds = untyped(all.endToEnd, skips.endToEnd, this.typedSpeeds);
    const scores = untyped(all.scores, skips.scores, typedScores);
    const printed = [
      ...figures,
      ...speeds.filter(({ name }) => name !== WALL_TIME).map((speed) => this.readerOf(speed, speed.better)),
      ...scores.map((score) => this.readerOf(score, "score")),
    ];
    this.printed = inUnitsOf(printed, all.endToEnd);
    this.results = {
      endToEnd: [...this.typedSpeeds.map((name) => this.typedSpeed(name, all.endToEnd, figures)), ...speeds],
      scores: [...typedScores.map((name) => this.called(name, "score", all.scores)), ...scores].map(
        ({ of, reference, ...score }): Score => ({
          ...score,
          ...(Object.keys(typed.tolerance).length > 0 && { absolute: null, relative: null, ...typed.tolerance }),
          reference: null,
          of: (variant, workload) => of(reference ?? variant, workload),
        }),
      ),
    };
  }

  get needsUnprofiledRun(): boolean {
    return this.printed.length > 0 || this.results.endToEnd.some(({ name }) => !this.isOtherWallTime(name));
  }

  get hasTypedSpeeds(): boolean {
    return this.typedSpeeds.length > 0;
  }

  /** The stored variant's results that the journal's runs are judged by. */
  judgedBy(journal: Journal): Results {
    const counts = (speed: EndToEnd): boolean =>
      speed.name !== WALL_TIME ||
      this.typedSpeeds.includes(WALL_TIME) ||
      (!this.lacksCommand && this.isBeyondStartUp(speed, journal));
    return { ...this.results, endToEnd: this.results.endToEnd.filter(counts) };
  }

  /** The stored variant's results under the name `baseline`, and the journal's under any other. */
  beside(journal: Journal, baseline: string): Results {
    const variant = this.stored[0]?.variant ?? "";
    const { endToEnd, scores } = this.judgedBy(journal);
    const unmeasured = this.results.endToEnd.filter(({ name }) => this.isOtherWallTime(name));
    const both = <T extends Result>(result: T): T => ({
      ...result,
      of: (name, workload) =>
        name === baseline
          ? result.of(variant, workload)
          : journal.unprofiled
              .filter(({ step }) => step.workload === workload && !this.isOtherWallTime(result.name))
              .map((run) => printedNumber(printedBy(run, this.printed, result.name), "point") ?? null),
    });
    return {
      endToEnd: [...endToEnd, ...unmeasured].map((speed) => ({
        ...both(speed),
        summaryOf: (name, workload) => (name === baseline ? speed.summaryOf?.(variant, workload) : undefined),
      })),
      scores: scores.map(both),
    };
  }

  /** The figures that nobody typed and that could not be read as they were stored. */
  unread({ unprofiled }: Journal): Pick<PrintedFigure, "name" | "role">[] {
    return [
      ...this.printed.filter((_, at) => unprofiled.some(({ figures }) => figures[at] === "")),
      ...this.results.endToEnd.flatMap(({ name, better }) =>
        this.isOtherWallTime(name) ? [{ name, role: better }] : [],
      ),
    ];
  }

  private isOtherWallTime(name: string): boolean {
    return name === WALL_TIME && this.lacksCommand;
  }

  private valuesOf({ of }: Result, series = this.stored): number[] {
    return present(series.flatMap(({ variant, workload }) => of(variant, workload))).map(({ value }) => value);
  }

  private isBeyondStartUp(wallTime: Result, { unprofiled }: Journal): boolean {
    return this.stored.some((series) => {
      const now = unprofiled.filter(({ step }) => step.workload === series.workload).map(({ seconds }) => seconds);
      const before = this.valuesOf(wallTime, [series]);
      return now.length > 0 && before.length > 0 && median(now) > median(before) + START_UP_SECONDS;
    });
  }

  /** Read another way than it was stored, another number may be another figure and not a changed one. */
  private readerOf(result: Result, role: PrintedFigure["role"]): PrintedFigure {
    const hadPattern = new RegExp(`--${role}[ =]'?${escapeRegExp(result.name)}=`);
    const isReadAlike = !this.lacksCommand && !hadPattern.test(this.study.spec.data.reproducer ?? "");
    const accepts = (text: string): boolean =>
      isReadAlike || (role === "score" && (text === "nan" || this.valuesOf(result).includes(Number(text))));
    return { ...figureCalled(result.name, role), accepts };
  }

  private called<T extends Result>(name: string, kind: string, results: T[]): T {
    const found = results.find(isCalled(name));
    const names = results.map((result) => result.name);
    if (!found) throw new InputError(`it has no ${kind} "${name}".${suggest(name, names)}`, this.study.folder.path);
    return { ...found, name };
  }

  private typedSpeed(name: string, speeds: EndToEnd[], figures: PrintedFigure[]): EndToEnd {
    const speed = this.called(name, "end-to-end figure", speeds);
    const { better } = speed;
    if (figures.some((figure) => figure.name === name && figure.role !== better))
      throw new InputError(`${better} is better for its "${name}", so write --${better}`, this.study.folder.path);
    return speed;
  }
}
