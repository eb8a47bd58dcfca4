import { stripVTControlCharacters } from "node:util";
import { isAmbiguous, NOT_FINITE, readNumber, undecorated } from "../input/text/numbers.js";
import { converted, unitOf } from "../project/results/figure-units.js";
import { remember } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { clip, escapeRegExp, fold } from "../support/text.js";
import { rivalLines } from "./rival-lines.js";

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
const SPREAD = String.raw`[ \t]*(?:±|\+/?-)[ \t]*\d[\d.,]*(?:e[-+]?\d+)?%?`;
/** In `12.5 ± 0.9 ms` the unit is the figure's too, and in `12.5 ms ± 900 us` it is not. */
const SPREADS = new RegExp(String.raw`(?<=\d)${SPREAD}|(?<=\d ?\p{L}[\p{L}/]*)${SPREAD}(?: ?\p{L}[\p{L}/]*)?`, "giu");
const UNIT_AFTER_NAME = String.raw`[ \t]*[([][^\d\s()[\]]{1,12}[)\]]`;
const POWERS: Record<string, string> = { k: "e3", K: "e3", M: "e6", G: "e9" };
const TIME_UNIT = " ?(?:h|hours?|m|min|minutes?|s|sec|seconds?)";
/** What stands around one part of `1:05.2` or of `2 min 5 s`. */
const IN_PARTS = {
  before: new RegExp(String.raw`\b\d+(?::|${TIME_UNIT} )$`, "i"),
  after: new RegExp(String.raw`^(?::\d|${TIME_UNIT} [\d.]+${TIME_UNIT}\b)`, "i"),
};

/** Lines that may fail a score, however much is printed after them. */
export const BROKEN_LINE = new RegExp(BROKEN, "i");

/** `fps` finds `fps 120`, `fps=120` and `120 fps`. */
export function figureCalled(name: string, role: PrintedFigure["role"]): PrintedFigure {
  const word = escapeRegExp(name);
  const after = role === "score" ? `(${BARE_HEX}|${NUMBER})` : NUMBER;
  const sources = [
    String.raw`(?<!\w)${word}(?:${UNIT_AFTER_NAME})?["' \t:=]+${after}`,
    String.raw`${NUMBER}[ \t]*${word}(?!\w)`,
  ];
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
  return (coloured) => {
    const output = stripVTControlCharacters(coloured);
    return figures.map((figure) => {
      try {
        const text = pick(figure, output);
        return figure.accepts?.(text) === false ? "" : text;
      } catch (error) {
        if (figure.accepts && error instanceof InputError) return "";
        throw error;
      }
    });
  };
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

function pickFigure(
  { name, role, patterns, isExact }: PrintedFigure,
  printed: string,
): { value: string; unit: string } {
  const output = isExact ? printed : printed.replace(SPREADS, "");
  const [matches = [], rivals = []] = patterns.map((pattern) => [...output.matchAll(pattern)]).filter((all) => all[0]);
  const [match, rival] = [matches.at(-1), rivals.at(-1)];
  const text = match?.[1] ?? match?.[0] ?? "";
  const reading = readNumber(text);
  const value = digitsOf(text);
  const remedy = `Give a pattern whose first group is the number: --${role} '${name}=…(\\S+)…'`;
  // In "frames 3 fps 120" and "120 fps 8 ms", only a pattern can say which side of the name counts.
  const isAssigned = match?.[0][name.length] === "=";
  if (match && rival && !isAssigned && rival.index + rival[0].length === match.index + name.length) {
    throw new InputError(`"${name}" stands between ${rival[1]} and ${text} in the program's output. ${remedy}`);
  }
  const [other, last] = isExact ? [] : rivalLines(matches, role === "score");
  if (other)
    throw new InputError(
      `"${name}" is printed as "${other}" and as "${last}". Print only the ${role === "score" ? "worst" : "total"}, or say which counts; a pattern takes its last match.\n  ${remedy}`,
    );
  if (isAmbiguous(reading) && text.includes(","))
    throw new InputError(`${name} is printed as ${text}, which reads two ways. Print it with a decimal point.`);
  if (value === undefined)
    throw new InputError(
      `"${name}" is not in the program's output, which ends: ${clip(output.trim().split("\n").at(-1) ?? "", 200)}\n  ${remedy}`,
    );
  const start = output.indexOf(text, match?.index);
  const after = output.slice(start).replace(SPREADS, "").slice(text.length);
  const before = output.slice(Math.max(0, start - 20), start);
  if (!isExact && role === "lower" && (IN_PARTS.before.test(before) || IN_PARTS.after.test(after)))
    throw new InputError(`${name} is printed in parts, as in 1:05 or 2 min 5 s. Print it as one number of seconds.`);
  if (/^[a-z]+\d/i.test(after))
    throw new InputError(`${name} is printed as ${text}${/^\w+/.exec(after)}, which is not a number. ${remedy}`);
  const headed = isExact ? undefined : /[([](.+)[)\]]/.exec(match?.[0] ?? "")?.[1];
  const [, prefix = "", unit = ""] = /^([kKMG](?![\w/]))? ?([A-Za-zµμ%][\w/]*)?/.exec(after) ?? [];
  return { value: value + (role === "score" ? "" : (POWERS[prefix] ?? "")), unit: headed ?? unit };
}
