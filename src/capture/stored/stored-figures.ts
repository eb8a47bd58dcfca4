// The scores and speeds of a digest that `--against` measures again.
import type { EndToEnd, Result, Results, Score } from "../../compare/results.js";
import { printedNumber } from "../../input/text/numbers.js";
import type { Series } from "../../model/series.js";
import type { Project } from "../../project/config.js";
import { loadResults } from "../../project/results/load-results.js";
import type { Study } from "../../study/from-folder.js";
import { InputError } from "../../support/errors.js";
import { suggest } from "../../support/suggest.js";
import { escapeRegExp, fold } from "../../support/text.js";
import { printedBy, WALL_TIME } from "../folder/results-csv.js";
import type { Journal } from "../journal.js";
import type { CaptureOrder, TypedOrder } from "../plan/order.js";
import { figureCalled, type PrintedFigure } from "../printed-figures.js";
import { typeAgain } from "./stored-digest.js";

const OWN_COMMAND = /--end-to-end[ =]+[^-\\ ]/;

/** The typed figures, and then each score that the stored runs have and that was not typed. */
export function figuresToCheck(project: Project, study: Study, stored: Series[], typed: TypedOrder): PrintedFigure[] {
  const { figures, command, endToEnd } = typed;
  const { reproducer = "" } = study.spec.data;
  const lacksCommand = OWN_COMMAND.test(reproducer) && (endToEnd ?? command) === command;
  if (lacksCommand && speedsIn(typed).length > 0)
    throw typeAgain(study, "give its --end-to-end command again: its speeds were measured with that.");
  const untyped = loadResults(project, study.folder, study.spec).results.scores.filter(
    ({ name, of }) =>
      !figures.some((figure) => fold(figure.name) === fold(name)) &&
      stored.some(({ variant, workload }) => of(variant, workload).some(Boolean)),
  );
  const hadPattern = (name: string): boolean => new RegExp(`--score[ =]'?${escapeRegExp(name)}=`).test(reproducer);
  return [
    ...figures,
    ...untyped.map(({ name, of }): PrintedFigure => {
      const values = stored.flatMap(({ variant, workload }) => of(variant, workload).map((score) => score?.value));
      // Read another way than it was stored, another number may be another figure and not a wrong one.
      const accepts = (text: string): boolean =>
        !(lacksCommand || hadPattern(name)) || text === "nan" || values.includes(Number(text));
      return { ...figureCalled(name, "score"), accepts };
    }),
  ];
}

/** `--end-to-end` by itself asks for wall time. */
function speedsIn({ figures, endToEnd }: Pick<TypedOrder, "figures" | "endToEnd">): string[] {
  if (endToEnd && figures.length === 0) return [WALL_TIME];
  return figures.filter(({ role }) => role !== "score").map(({ name }) => name);
}

/** The digest's own results for these figures. A score's stored values are its reference's, where it names one. */
export function storedResults(
  project: Project,
  { folder, spec }: Study,
  typed: TypedOrder,
  figures: PrintedFigure[],
): Results {
  const { results } = loadResults(project, folder, spec);
  function called<T extends Result>(name: string, kind: string, stored: T[]): T {
    const found = stored.find((result) => fold(result.name) === fold(name));
    const names = stored.map((result) => result.name);
    if (!found) throw new InputError(`it has no ${kind} "${name}".${suggest(name, names)}`, folder.path);
    return { ...found, name };
  }
  const isRetyped = Object.keys(typed.tolerance).length > 0;
  return {
    endToEnd: speedsIn(typed).map((name): EndToEnd => {
      const speed = called(name, "end-to-end figure", results.endToEnd);
      if (figures.some((figure) => figure.name === name && figure.role !== speed.better))
        throw new InputError(`${speed.better} is better for its "${name}", so write --${speed.better}`, folder.path);
      return speed;
    }),
    scores: figures
      .filter(({ role }) => role === "score")
      .map(({ name }): Score => {
        const { of, reference, ...score } = called(name, "score", results.scores);
        return {
          ...score,
          ...(isRetyped && { absolute: null, relative: null, ...typed.tolerance }),
          reference: null,
          of: (variant, workload) => of(reference ?? variant, workload),
        };
      }),
  };
}

/** The stored variant's results under the name `baseline`, and the journal's under any other. */
export function besideStored(
  { endToEnd, scores }: Results,
  { variant, baseline, figures }: { variant: string; baseline: string; figures: PrintedFigure[] },
  { unprofiled }: Journal,
): Results {
  const both = <T extends Result>(result: T): T => ({
    ...result,
    of: (name, workload) =>
      name === baseline
        ? result.of(variant, workload)
        : unprofiled
            .filter(({ step }) => step.workload === workload)
            .map((run) => printedNumber(printedBy(run, figures, result.name), "point") ?? null),
  });
  return { endToEnd: endToEnd.map(both), scores: scores.map(both) };
}

/** The scores that could not be read, and the options that would compare the digest's other figures. */
export function uncheckedFigures(
  { spec }: Study,
  order: CaptureOrder,
  { unprofiled }: Journal,
): { scores: string[]; speedOptions: string[] } {
  const unread = order.figures.filter((_, at) => unprofiled.some(({ figures }) => figures[at] === ""));
  const untyped = spec.data.endToEnd?.filter(
    ({ name }) => name !== WALL_TIME && !order.figures.some((figure) => fold(figure.name) === fold(name)),
  );
  return {
    scores: unread.map(({ name }) => name),
    speedOptions: untyped?.flatMap(({ name, better }) => [`--${better}`, name]) ?? [],
  };
}
