import { isAmbiguous, NOT_FINITE, readNumber, undecorated } from "../input/text/numbers.js";
import { remember } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { clip, escapeRegExp } from "../support/text.js";

/** A figure to pick out of the program's output. */
export interface PrintedFigure {
  name: string;
  role: "higher" | "lower" | "score";
  patterns: RegExp[];
  /** Only a figure that nobody typed has this. It is left empty where it is not printed, or not accepted. */
  accepts?(text: string): boolean;
}

const BROKEN = String.raw`\b(?:nan|inf(?:inity)?)\b`;
const NUMBER = String.raw`(\b0x[\da-f]+\b|[-+]?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|[-+]?${BROKEN})`;
/** A checksum as `%x` prints it. Shorter words may be a number and its unit, as `42dB` is. */
const BARE_HEX = String.raw`\b(?!\d+(?:e\d{1,2})?\b)[\da-f]{6,}\b`;
/** The rest of a list of numbers, up to one that is not finite. */
const BROKEN_LATER = new RegExp(String.raw`^(?:[ \t,;]+[-+]?\d[\d.e+-]*)*[ \t,;]+[-+]?${BROKEN}`, "i");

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
    return source === undefined ? figureCalled(name, role) : { name, role, patterns: [new RegExp(source, "gim")] };
  } catch (error) {
    throw new InputError(`--${role} ${name}: ${(error as Error).message}`);
  }
}

/** Picks each figure from run after run, and refuses a unit that changes, as from `950 ms` to `1.9 s`. */
export function figurePicker(figures: PrintedFigure[]): (output: string) => string[] {
  const units = new Map<string, string>();
  function pick(figure: PrintedFigure, output: string): string {
    if (figure.role === "score" && wasEverBroken(figure, output)) return "nan";
    const { value, unit } = pickFigure(figure, output);
    // A score that changed is wrong, whatever word follows it.
    const first = remember(units, `${figure.name} ${figure.role === "score" && value}`, () => unit);
    if (first !== unit)
      throw new InputError(
        `${figure.name} is printed in "${first}" by one run and in "${unit}" by another. Print it in one unit.`,
      );
    return value;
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

/** The last one printed, which is the total where a program reports as it goes. */
function pickFigure({ name, role, patterns }: PrintedFigure, output: string): { value: string; unit: string } {
  const [match, rival] = patterns.flatMap((pattern) => [...output.matchAll(pattern)].slice(-1));
  const text = match?.[1] ?? match?.[0] ?? "";
  const reading = readNumber(text);
  const value = digitsOf(text);
  const remedy = `Give a pattern whose first group is the number: --${role} '${name}=…(\\S+)…'`;
  // In "frames 3 fps 120" and "120 fps 8 ms", only a pattern can say which side of the name counts.
  if (match && rival && rival.index + rival[0].length === match.index + name.length) {
    throw new InputError(`"${name}" stands between ${rival[1]} and ${text} in the program's output. ${remedy}`);
  }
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
