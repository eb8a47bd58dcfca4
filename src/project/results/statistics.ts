// A mean or a median beside the runs is no further run. Where it is all there is, it stands as one.
import type { Summary } from "../../compare/results.js";
import type { PrintedNumber } from "../../support/printed-number.js";
import { fold } from "../../support/text.js";

const SPELLINGS = {
  median: /^(?:median|p50)$/,
  mean: /^(?:(?:geo|geometric)?mean|average|avg)$/,
  min: /^min(?:imum)?$/,
  max: /^max(?:imum)?$/,
  count: /^(?:count|runs|n)$/,
  other: /^(?:std?(?:dev)?|sd|standarddeviation|variance|cv|sum|total|best|worst)$/,
};

export type Statistic = keyof typeof SPELLINGS;

export function statisticNamed(label: string): Statistic | undefined {
  return (Object.keys(SPELLINGS) as Statistic[]).find((statistic) => SPELLINGS[statistic].test(fold(label)));
}

interface Entry {
  figure: PrintedNumber | null;
  statistic?: Statistic | undefined;
}

/** The runs of one variant on one workload. */
export function runsAmong(entries: Entry[]): { runs: Entry["figure"][]; summary?: Summary } {
  const runs = entries.filter(({ statistic }) => !statistic).map(({ figure }) => figure);
  const given = (wanted: Statistic): PrintedNumber | null =>
    entries.find(({ statistic }) => statistic === wanted)?.figure ?? null;
  const statistic = given("median") ? "median" : "mean";
  if (runs.some(Boolean) || !given(statistic)) return { runs };
  const [count = null, min = null, max = null] = (["count", "min", "max"] as const).map((one) => given(one)?.value);
  return { runs: [given(statistic)], summary: { statistic, count, min, max } };
}
