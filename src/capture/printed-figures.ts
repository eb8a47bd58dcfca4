import { isAmbiguous, NOT_FINITE, readNumber } from "../read/numbers.js";
import { remember } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { clip, escapeRegExp } from "../support/text.js";

/** A figure to pick out of the program's output. */
export interface PrintedFigure {
  name: string;
  role: "higher" | "lower" | "score";
  patterns: RegExp[];
}

const NUMBER = String.raw`([-+]?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|[-+]?(?:nan|inf)\b)`;

/** `fps` finds `fps 120`, `fps=120` and `120 fps`; `name=regex` takes the regex's first group. */
export function printedFigure(typed: string, role: PrintedFigure["role"]): PrintedFigure {
  const [, name, source] = /^([A-Za-z][\w ./-]*)(?:=(.+))?$/s.exec(typed) ?? [];
  if (name === undefined)
    throw new InputError(
      `--${role} ${typed}: give a name, or a name and a pattern, as in --${role} 'ms=took (\\S+) ms'`,
    );
  const word = escapeRegExp(name);
  try {
    const sources =
      source === undefined
        ? [String.raw`\b${word}["' \t:=]+${NUMBER}`, String.raw`${NUMBER}[ \t]*${word}\b`]
        : [source];
    return { name, role, patterns: sources.map((pattern) => new RegExp(pattern, "gim")) };
  } catch (error) {
    throw new InputError(`--${role} ${name}: ${(error as Error).message}`);
  }
}

/** Picks each figure from run after run, and refuses a unit that changes, as from `950 ms` to `1.9 s`. */
export function figurePicker(figures: PrintedFigure[]): (output: string) => number[] {
  const units = new Map<PrintedFigure, string>();
  return (output) =>
    figures.map((figure) => {
      const { value, unit } = pickFigure(figure, output);
      const first = remember(units, figure, () => unit);
      if (first !== unit)
        throw new InputError(
          `${figure.name} is printed in "${first}" by one run and in "${unit}" by another. Print it in one unit.`,
        );
      return value;
    });
}

/** The last one printed, which is the total where a program reports as it goes. */
function pickFigure({ name, role, patterns }: PrintedFigure, output: string): { value: number; unit: string } {
  const [match, rival] = patterns.flatMap((pattern) => [...output.matchAll(pattern)].slice(-1));
  const text = match?.[1] ?? match?.[0] ?? "";
  const reading = readNumber(text);
  const value = role === "score" && NOT_FINITE.test(text) ? Number.NaN : (reading.point ?? reading.comma);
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
  return { value, unit: /^ ?([A-Za-zµμ%][\w/]*)/.exec(after)?.[1] ?? "" };
}
