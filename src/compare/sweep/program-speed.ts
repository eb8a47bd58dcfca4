// What the whole program achieves counts for more than the time of its kernels.
import { type Figure, figureOf } from "../../model/figure.js";
import type { Setting } from "../../model/setting.js";
import { rankBy } from "../../support/collections.js";
import { type Criterion, judge, spreadOf } from "../judge.js";
import { endToEndSeries, type Results } from "../results.js";
import { isSpeed } from "../timed-series.js";
import type { Trial } from "./trials.js";

/** An end-to-end speed by which another setting beats the one with the fastest kernels. */
export interface Upset {
  figure: string;
  byFigure: { parameters: Setting; stated: Figure };
  byKernels: { parameters: Setting; stated: Figure };
}

export function upsetOf(fastest: Setting, trials: Trial[], results: Results, criterion: Criterion): Upset | null {
  for (const figure of results.endToEnd.filter(isSpeed)) {
    const higherIsBetter = figure.better === "higher";
    const scopes = trials.map(({ series }) => series);
    const all = endToEndSeries({ ...results, endToEnd: [figure] }, scopes).map((sample, at) => ({
      sample,
      parameters: trials[at]?.setting ?? {},
      mean: spreadOf(sample)?.mean ?? 0,
    }));
    const own = all.find(({ parameters }) => parameters === fastest);
    const faster = all.filter(
      ({ sample }) => own && judge(own.sample, sample, criterion, { higherIsBetter }).verdict === "faster",
    );
    const [winner] = rankBy(faster, ({ mean }) => (higherIsBetter ? mean : -mean));
    if (!own || !winner) continue;
    const statedBy = ({ parameters, mean }: typeof own): Upset["byFigure"] => ({
      parameters,
      stated: figureOf(mean, figure.unit),
    });
    return { figure: figure.name, byFigure: statedBy(winner), byKernels: statedBy(own) };
  }
  return null;
}
