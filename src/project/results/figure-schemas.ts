// The parts of run.yaml that give end-to-end figures, scores and targets.
import * as z from "zod";
import { about, fraction, isMap, keys, list, names, numeric, oneOf, optional, printed, text } from "../yaml/fields.js";
import { splitUnit } from "./figure-units.js";
import { partsOf } from "./statistics.js";

/** Runs are keyed by variant and then by workload; a bare list belongs to the only one. */
function byName<T extends z.ZodType>(item: T): z.ZodType<Record<string, z.output<T>>> {
  return z.preprocess((value) => (isMap(value) ? value : { "": value }), z.record(z.string(), item));
}

const resultSource = {
  name: about(text, "Its name, and its column in the results file", "fps"),
  file: optional(text, "A CSV with a row for each run, if not the one under results", "end-to-end.csv"),
};

const VALUES = ["One figure a run, by variant and then by workload", { baseline: [1003, 1062, 1472] }] as const;

/** A figure may be typed with its unit, and with the count and range of the runs that it sums up. */
const measure = text.transform((typed, context) =>
  partsOf(typed).map(({ digits, ...part }) => {
    const number = printed.safeParse(digits).data;
    if (!number) context.addIssue({ code: "custom", message: "is not a number" });
    return number ? { ...number, ...part } : z.NEVER;
  }),
);

export const endToEnd = keys({
  ...resultSource,
  // The last level is for a statistic, as in `{median: 60, runs: 5}`.
  values: optional(byName(byName(byName(list(measure)))), ...VALUES),
  unit: optional(text, "Its unit", "frames/s"),
  better: about(oneOf(["higher", "lower"]), "Which way is better", "higher"),
});

export const score = keys({
  ...resultSource,
  values: optional(byName(byName(list(printed))), ...VALUES),
  absolute: optional(numeric(z.number().min(0)), "The largest difference that passes", 0.00005),
  relative: optional(fraction, "The largest difference that passes, as a share of the baseline's score", "0.1%"),
  reference: optional(text, "The build whose scores are right, if not the baseline. It needs no captures", "cpu"),
});

/** `1.3`, `1.3x` or `1.3× or better`. A percentage could be of the time or of the speed. */
const factor = z.preprocess(
  (value) =>
    typeof value === "string"
      ? value.replace(/^\s*(?:at least|>=|≥)?\s*[x×]?|\s*[x×](?: faster)?(?: or \w+)?\s*$/gi, "")
      : value,
  text
    .refine((typed) => !typed.includes("%"), "could be of the time or of the speed, so give a factor")
    .refine(
      (typed) => typed.includes("%") || !splitUnit(typed)[1],
      'is no factor. For a limit, put "at least" or "at most" before it',
    )
    .pipe(numeric(z.number().positive()) as z.ZodType<number, string>),
);

/** `60`, `60 fps` or `5 ms`. */
const limit = text.transform((typed, context) => {
  const [, number = "", unit = ""] = /^([\d.,' ]*\d(?:e[+-]?\d+)?)\s*(.*)$/i.exec(typed) ?? [];
  const value = numeric(z.number().min(0)).safeParse(number).data;
  if (value === undefined) context.addIssue({ code: "custom", message: "is not a number of zero or more" });
  return { value: value ?? 0, unit: unit || null };
});

/** `1.3x` is short for a speedup, and `at least 60 fps` or `<= 5 ms` for a limit. */
function targetFrom(typed: string): Record<string, string> {
  const [, least, most, amount = ""] = /^(?:(at least|>=|≥)|(at most|<=|≤))\s*(.*)$/i.exec(typed.trim()) ?? [];
  if (most) return { atMost: amount };
  return least && !/^(?:[\d.,]+|.*[x×%](?: .*)?|[x×].*)$/i.test(amount) ? { atLeast: amount } : { speedup: typed };
}

export const target = z.preprocess(
  (value) => (isMap(value) ? value : targetFrom(String(value))),
  keys({
    name: optional(text, "What the page and citations call it", "ship"),
    figure: optional(text, 'An end-to-end figure, a benchmark, a kernel or "kernel time"', "fps"),
    speedup: optional(factor, "How many times better than the baseline it must be", "1.3x"),
    atLeast: optional(limit, "The least that the figure may be", 60),
    atMost: optional(limit, "The most that the figure may be", "5 ms"),
    variants: optional(names, "The candidates that it is for, if not all", ["tiled"]),
    workloads: optional(names, "The workloads that it is for, if not all", ["1920x1080"]),
  }).refine(
    ({ speedup, atLeast, atMost }) => [speedup, atLeast, atMost].filter(Boolean).length === 1,
    "it must have one of speedup, atLeast and atMost",
  ),
);
