import { METRICS } from "../gpu/metrics.js";
import type { Figure } from "../model/figure.js";
import { figureText } from "../pages/markdown/format.js";
import { type PrintedFigures, splitFigureName } from "../records/figures-file.js";
import type { Analysis } from "../study/analysis.js";
import { figuresOf } from "../study/figures.js";
import { groupBy, rankBy } from "../support/collections.js";

const MOST_KERNELS = 32;
const MOST_OF_A_NAME = 300;
/** A capture states these itself, so no release reads them differently. */
const RECORDED = new Set([...Object.keys(METRICS), ..."grid block blocks threads shortest longest".split(" ")]);

export function isRecorded(name: string, { aliases }: Figure): boolean {
  return aliases !== undefined || RECORDED.has(splitFigureName(name)[1]);
}

export function printed(figure: Figure): string {
  const text = figureText(figure);
  return figure.kind === "code" && text !== "" ? `\`${text}\`` : text;
}

/** A figure that prints as it once did. */
export function reprinted(text: string): Figure {
  return text.startsWith("`") ? { value: text.slice(1, -1), kind: "code" } : { value: text || null, kind: "text" };
}

/** Higher for a total, a best setting or a variant than for one of its kernels. */
const breadthOf = ([name]: [string, Figure]): number =>
  /(?:^|\.)(?:total|best)\./.test(name) ? 0 : -name.split(".").length;

/** What an analysis derived, of its largest kernels. */
export function printedFigures(analysis: Analysis): PrintedFigures {
  const largest = analysis.featured.flatMap(({ profile }) => profile.kernels.slice(0, MOST_KERNELS));
  // Later series would find no room, and a capture's own metrics are not stored.
  const series = analysis.series.slice(0, MOST_OF_A_NAME).map((one) => ({
    ...one,
    profile: { ...one.profile, kernels: one.profile.kernels.map((kernel) => ({ ...kernel, measures: [] })) },
  }));
  const all = [...figuresOf({ ...analysis, series }, [...new Set(largest.map(({ id }) => id))].join("."))].filter(
    ([name, figure]) => !isRecorded(name, figure) && (figure.value !== null || figure.kind === "text"),
  );
  const byLastPart = groupBy(all, ([name]) => splitFigureName(name)[1]);
  // A name that thousands of kernels or settings share gives way to the few that speak of the whole.
  const kept = new Set([...byLastPart.values()].flatMap((same) => rankBy(same, breadthOf).slice(0, MOST_OF_A_NAME)));
  return new Map(all.filter((entry) => kept.has(entry)).map(([name, figure]) => [name, printed(figure)]));
}
