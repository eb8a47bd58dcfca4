// The words in which people sum up runs: as a key, a row's label, a heading, or beside a figure.
import { present } from "../../support/collections.js";
import { fold } from "../../support/text.js";
import { splitUnit } from "./figure-units.js";

const SPELLINGS = {
  median: /^(?:median|p50|50%)$/,
  mean: /^(?:(?:geo|geometric)?mean|average|avg)$/,
  min: /^min(?:imum)?$/,
  max: /^max(?:imum)?$/,
  range: /^range$/,
  count: /^(?:count|runs|n)$/,
  other:
    /^(?:std?(?:dev)?|sd|standarddeviation|variance|cv|sum|total|best|worst|warmup\d*|(?:speedup|ratio|delta|change|diff(?:erence)?|gain|improvement)\W*)$/,
};

/** `summary`: it sums up runs, and does not say how. */
export type Statistic = keyof typeof SPELLINGS | "summary";

/** Those that can stand for their runs, the best first. */
export const CENTRES = ["median", "mean", "summary"] as const;

/** One number of a cell or a value. It is a run unless it is a statistic. */
export interface TypedPart {
  digits: string;
  unit: string;
  statistic: Statistic | undefined;
}

/** Words for a spread or a percentile, which no run is called. */
const OF_A_SPREAD = /^(?:ci|iqr|sem|stderr|deviation|percentile|quartile|p\d\d+|q[13]|\d\d%)$/;

/**
 * The statistic that a row's label names. Only among numbered runs may it have other words, as `Average FPS` has:
 * elsewhere `ci-1` or `p100-a` may be a run's name.
 */
export function statisticInLabel(label: string, isAmongNumbers: boolean): Statistic | undefined {
  const words = label.toLowerCase().split(/[^\p{L}\d%]+/u);
  if (!isAmongNumbers && words.some((word) => word !== "" && !statisticNamed(word) && !OF_A_SPREAD.test(word))) {
    const { rest, centre } = summaryWordsIn(label);
    return rest === "" ? centre : statisticNamed(label);
  }
  const named = present(words.map(statisticNamed));
  if (named.includes("other") || (!named[0] && words.some((word) => OF_A_SPREAD.test(word)))) return "other";
  return statisticNamed(label) ?? named.find((one) => one !== "count");
}

export function statisticNamed(label: string): Statistic | undefined {
  return Object.entries(SPELLINGS).find(([, spelling]) => spelling.test(fold(label)))?.[0] as Statistic | undefined;
}

const AMOUNT = String.raw`\d(?:[\d.,]*\d)?(?: ?(?!to\b|max\b)\p{L}[\p{L}/]*)?`;
const COUNT = /\bn ?= ?(\d+)|(?:\b(?:of|over) )?\b(\d+) runs(?: each)?\b|\bof (\d+)\b/i;
const CENTRE = /\b(?:median|p50|(?:geo)?mean|average|avg)\b/i;
const RANGE = new RegExp(
  String.raw`(?:range:? ?|min[:= ]+)?(${AMOUNT})(?<!\de)(?: ?(?:[-–—]|\.\.|to) ?|[,;]? max[:= ]+)(${AMOUNT})`,
  "iu",
);
const DEVIATION = /(?:±|\+\/-) ?[\d.,]*\d%?/;
const LEFT_OVER_MARKS = /(?<=[([])[\s,;]+|[\s,;]+(?=[)\]])/g;
const LONGEST_SUMMARY = 200;

/** What a text says of its runs, and the figure or the name that is left without those words. */
export function summaryWordsIn(text: string): { rest: string; centre?: Statistic | undefined; given: TypedPart[] } {
  if (text.length > LONGEST_SUMMARY) return { rest: text, given: [] };
  let rest = text;
  const take = (pattern: RegExp): string[] => {
    const found = pattern.exec(rest) ?? [];
    rest = rest.replace(pattern, "");
    return [...found];
  };
  const counts = take(COUNT).slice(1).filter(Boolean);
  const [centre = ""] = take(CENTRE);
  const ends = take(RANGE).slice(1).map(splitUnit);
  take(DEVIATION);
  return {
    rest: rest
      .replace(LEFT_OVER_MARKS, "")
      .replace(/\(\)|\[\]/g, "")
      .replace(/^[\s,;:=]+|[\s,;:]+$/g, ""),
    centre: statisticNamed(centre),
    given: [
      ...counts.map((digits): TypedPart => ({ digits, unit: "", statistic: "count" })),
      ...ends.map(([digits, unit]): TypedPart => ({ digits, unit: unit || (ends[1]?.[1] ?? ""), statistic: "range" })),
    ],
  };
}

/** `603`, `1.2 s`, or a summary such as `603 fps (median of 5, 598–610)`. */
export function partsOf(typed: string): TypedPart[] {
  const { rest, centre, given } = summaryWordsIn(typed);
  if (rest === "" && given.length > 0) return given;
  const [digits, unit] = splitUnit(rest || typed);
  return [
    { digits, unit, statistic: centre ?? (given.length > 0 ? "summary" : undefined) },
    ...given.map((part) => ({ ...part, unit: part.unit || unit })),
  ];
}
