import { isAmbiguous, NOT_FINITE, readNumber, undecorated } from "../input/text/numbers.js";
import { converted, unitOf } from "../project/results/figure-units.js";
import { remember } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { clip, escapeRegExp, fold } from "../support/text.js";

/** A figure to pick out of the program's output. */
export interface PrintedFigure {
  name: string;
  role: "higher" | "lower" | "score";
  patterns: RegExp[];
  /** The user wrote the pattern, and so chose its last match. */
  isExact?: boolean;
  /** That of the digest's stored runs. */
  unit?: string | null | undefined;
  /** Only a figure that nobody typed has this. It is left empty where it is not printed, or not accepted. */
  accepts?(text: string): boolean;
}

const BROKEN = String.raw`\b(?:nan|inf(?:inity)?)\b`;
const NUMBER = String.raw`(\b0x[\da-f]+\b|[-+]?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|[-+]?${BROKEN})`;
/** A checksum as `%x` prints it. Shorter words may be a number and its unit, as `42dB` is. */
const BARE_HEX = String.raw`\b(?!\d+(?:e\d{1,2})?\b)[\da-f]{6,}\b`;
/** The rest of a list of numbers, up to one that is not finite. */
const BROKEN_LATER = new RegExp(String.raw`^(?:[ \t,;]+[-+]?\d[\d.e+-]*)*[ \t,;]+[-+]?${BROKEN}`, "i");
const SUMS_UP = /\b(?:total|overall|final|average|avg|mean|median|worst)\b/i;
/** Of the lines that print one figure. */
const MOST_COMPARED = 10_000;

/** Lines that may fail a score, however much is printed after them. */
export const BROKEN_LINE = new RegExp(BROKEN, "i");

/** `fps` finds `fps 120`, `fps=120` and `120 fps`. */
export function figureCalled(name: string, role: PrintedFigure["role"]): PrintedFigure {
  const word = escapeRegExp(name);
  const after = role === "score" ? `(${BARE_HEX}|${NUMBER})` : NUMBER;
  const sources = [String.raw`(?<!\w)${word}["' \t:=]+${after}`, String.raw`${NUMBER}[ \t]*${word}(?!\w)`];
  return { name, role, patterns: sources.map((source) => new RegExp(source, "gim")) };
}

/** A name, or `name=regex`, which takes the regex's first group. */
export function printedFigure(typed: string, role: PrintedFigure["role"]): PrintedFigure {
  const [, name, source] = /^([A-Za-z][\w ./-]*)(?:=(.+))?$/s.exec(typed) ?? [];
  if (name === undefined)
    throw new InputError(
      `--${role} ${typed}: give a name, or a name and a pattern, as in --${role} 'ms=took (\\S+) ms'`,
    );
  try {
    return source === undefined
      ? figureCalled(name, role)
      : { name, role, patterns: [new RegExp(source, "gim")], isExact: true };
  } catch (error) {
    throw new InputError(`--${role} ${name}: ${(error as Error).message}`);
  }
}

const isConvertible = (unit: string): boolean => ["time", "byteRate"].includes(unitOf(unit)?.kind ?? "");

/** The same figures, to be read in the units of a digest's own. */
export function inUnitsOf(figures: PrintedFigure[], stored: { name: string; unit?: string | null }[]): PrintedFigure[] {
  return figures.map((figure) => ({
    ...figure,
    unit: stored.find(({ name }) => fold(name) === fold(figure.name))?.unit,
  }));
}

/**
 * Picks each figure from run after run. A timer may choose its own unit, as in `950 ms` and `1.9 s`, so each speed is
 * brought to one, which is noted in `units`. Any other change of unit is refused.
 */
export function figurePicker(
  figures: PrintedFigure[],
  units = new Map<string, string>(),
): (output: string) => string[] {
  const firstWords = new Map<string, string>();
  function pick(figure: PrintedFigure, output: string): string {
    const { name, role } = figure;
    if (role === "score" && wasEverBroken(figure, output)) return "nan";
    const { value, unit } = pickFigure(figure, output);
    const storedUnit = figure.unit && isConvertible(figure.unit) && isConvertible(unit) ? figure.unit : unit;
    // A score that changed is wrong, whatever word follows it.
    const first = remember(firstWords, `${name} ${role === "score" && value}`, () => storedUnit);
    if (role !== "score" && isConvertible(first) && fold(first) !== fold(name)) units.set(name, first);
    if (first === unit) return value;
    const inFirst = role !== "score" && converted({ value: Number(value), text: value, unit }, first);
    if (inFirst) return String(inFirst.value);
    throw new InputError(
      `${name} is printed in "${first}" by one run and in "${unit}" by another. Print it in one unit.`,
    );
  }
  return (output) =>
    figures.map((figure) => {
      try {
        const text = pick(figure, output);
        return figure.accepts?.(text) === false ? "" : text;
      } catch (error) {
        if (figure.accepts && error instanceof InputError) return "";
        throw error;
      }
    });
}

function wasEverBroken({ patterns }: PrintedFigure, output: string): boolean {
  return patterns.some((pattern) =>
    [...output.matchAll(pattern)].some(
      ({ 0: whole, 1: number = whole, index }) =>
        NOT_FINITE.test(number.replace(/\(.*|[\s,;.]/g, "")) || BROKEN_LATER.test(output.slice(index + whole.length)),
    ),
  );
}

/** With a decimal point and no grouping. A double would lose the end of a checksum, and the zeros of `2.00`. */
function digitsOf(text: string): string | undefined {
  if (/^0x[\da-f]+$/i.test(text)) return BigInt(text).toString();
  if (new RegExp(`^${BARE_HEX}$`, "i").test(text)) return BigInt(`0x${text}`).toString();
  const { point, comma } = readNumber(text);
  if (point !== undefined) return undecorated(text).replaceAll(",", "");
  return comma === undefined ? undefined : undecorated(text).replaceAll(".", "").replace(",", ".");
}

/**
 * A speed that a program reports as it goes ends with its total. Lines that are worded differently may be of other things,
 * and a score's may be of several test cases.
 */
function requireOneMeaning({ name, role }: PrintedFigure, matches: RegExpExecArray[], remedy: string): void {
  const lines = matches.slice(-MOST_COMPARED).map(({ 0: whole, 1: value, index, input }) => {
    const before = input.slice(input.lastIndexOf("\n", index) + 1, index);
    return { value, shown: clip(`${before}${whole}`.trim(), 80), words: before.replace(/\P{L}+/gu, "") };
  });
  const last = lines.at(-1);
  if (!last || SUMS_UP.test(last.shown) || (role !== "score" && last.words === "")) return;
  const other = lines.find(({ value, words }) => value !== last.value && (role === "score" || words !== last.words));
  if (other)
    throw new InputError(
      `"${name}" is printed as "${other.shown}" and as "${last.shown}". Print only the ${role === "score" ? "worst" : "total"}, or say which counts; a pattern takes its last match.\n  ${remedy}`,
    );
}

function pickFigure(figure: PrintedFigure, output: string): { value: string; unit: string } {
  const { name, role, patterns, isExact } = figure;
  const [matches = [], rivals = []] = patterns.map((pattern) => [...output.matchAll(pattern)]).filter((all) => all[0]);
  const [match, rival] = [matches.at(-1), rivals.at(-1)];
  const text = match?.[1] ?? match?.[0] ?? "";
  const reading = readNumber(text);
  const value = digitsOf(text);
  const remedy = `Give a pattern whose first group is the number: --${role} '${name}=…(\\S+)…'`;
  // In "frames 3 fps 120" and "120 fps 8 ms", only a pattern can say which side of the name counts.
  if (match && rival && rival.index + rival[0].length === match.index + name.length) {
    throw new InputError(`"${name}" stands between ${rival[1]} and ${text} in the program's output. ${remedy}`);
  }
  if (!isExact) requireOneMeaning(figure, matches, remedy);
  if (isAmbiguous(reading) && text.includes(","))
    throw new InputError(`${name} is printed as ${text}, which reads two ways. Print it with a decimal point.`);
  if (value === undefined)
    throw new InputError(
      `"${name}" is not in the program's output, which ends: ${clip(output.trim().split("\n").at(-1) ?? "", 200)}\n  ${remedy}`,
    );
  const after = output.slice(output.indexOf(text, match?.index) + text.length);
  if (/^[a-z]+\d/i.test(after))
    throw new InputError(`${name} is printed as ${text}${/^\w+/.exec(after)}, which is not a number. ${remedy}`);
  return { value, unit: /^ ?([A-Za-zµμ%][\w/]*)/.exec(after)?.[1] ?? "" };
}
