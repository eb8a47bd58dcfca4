// A program may print one name many times: as it goes, or for several things. Only in the first case is the last the figure.
import { clip } from "../support/text.js";

/** Of the lines that print one figure. */
const MOST_COMPARED = 10_000;
const SUMS_UP = /^(?:total|overall|final|average|avg|mean|median|worst)$/;
/** These narrow nothing down, as `init` does in `total init time`. */
const FILLER = /^(?:elapsed|wall|over|of|after|per|all|the|in)$/;
const COUNTER = /^(?:frame|it|iter|iteration|step|epoch|run|round|trial|rep|sample|progress)s?$/;
const SHARE_DONE = /\d ?%|\d\/\d/;

function lineOf({ 0: whole, 1: value, index, input }: RegExpExecArray) {
  const before = /[^\r\n]*$/.exec(input.slice(Math.max(0, index - 200), index))?.[0] ?? "";
  return {
    value,
    shown: clip(`${before}${whole}`.trim(), 80),
    words: before.toLowerCase().match(/\p{L}+/gu) ?? ([] as string[]),
    /** Whole numbers may name a size, a layer or a GPU. Others are further figures, or the time of day. */
    label: before.replace(/\d+(?:[.:]\d+)+|\s/g, ""),
  };
}

/** Two lines that give different values and may be of different things, or none. A score's may be of several test cases. */
export function rivalLines(matches: RegExpExecArray[], isScore: boolean): string[] {
  const lines = matches.slice(-MOST_COMPARED).map(lineOf);
  const last = lines.at(-1);
  if (!last) return [];
  const isProgress = last.words.some((word) => COUNTER.test(word)) || SHARE_DONE.test(last.label);
  const qualifiers = last.words.filter((word) => ![SUMS_UP, FILLER, COUNTER].some((kind) => kind.test(word)));
  const isSum = last.words.some((word) => SUMS_UP.test(word));
  const other = lines.find(({ value, words, label }) => {
    const isSummedUp = isSum && qualifiers.every((word) => words.includes(word));
    const isEarlier = label === last.label || (isProgress && `${words}` === `${last.words}`) || last.label === "";
    return value !== last.value && !isSummedUp && (isScore || !isEarlier);
  });
  return other ? [other.shown, last.shown] : [];
}
