import { isAmbiguous, readNumber } from "../read/numbers.js";
import { InputError } from "../support/errors.js";
import { clip, escapeRegExp } from "../support/text.js";

/** A figure to pick out of the program's output. */
export interface PrintedFigure {
  name: string;
  role: "higher" | "lower" | "score";
  patterns: RegExp[];
}

const NUMBER = String.raw`([-+]?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?)`;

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

/** The last one printed, which is the total where a program reports as it goes. */
export function pickFigure({ name, role, patterns }: PrintedFigure, output: string): number {
  const [match, rival] = patterns.flatMap((pattern) => [...output.matchAll(pattern)].slice(-1));
  const text = match?.[1] ?? match?.[0] ?? "";
  const reading = readNumber(text);
  const value = reading.point ?? reading.comma;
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
  return value;
}
