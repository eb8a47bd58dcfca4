import { knownAs } from "../../gpu/metric-names.js";
import { parseUnit } from "../../gpu/units.js";
import { InputError } from "../../support/errors.js";
import { memoised } from "../../support/text.js";
import { USE_THE_ORIGINAL } from "../refusal.js";

/** The columns of one table of the text page, counted from where its rows start. */
export interface Ruler {
  line: string;
  indent: number;
  starts: number[];
  /** Without its indentation. */
  length: number;
}

const RULER = /^\s*-{4,}(?: +-{4,})+\s*$/;
const VALUE = /^(?:[+-]?\d[\d.,'’\u00a0\u202f]*(?:e[+-]?\d+)?|n\/a|-?nan|inf)$/i;

export const readRuler = memoised((line): Ruler | null => {
  if (!RULER.test(line)) return null;
  const text = line.trim();
  return {
    line,
    indent: line.indexOf("-"),
    starts: [...text.matchAll(/-+/g)].map(({ index }) => index),
    length: text.length,
  };
});

/** The label, the unit and the values of a row that lines up with its ruler. */
export function cutByRuler(text: string, { starts, length }: Ruler): string[] | null {
  if (text.length < length || starts.some((start) => start > 0 && text[start - 1] !== " ")) return null;
  return starts.map((start, at) => text.slice(start, starts[at + 1]).trim());
}

/** Whether a line is plainly the row of a metric that we use, even outside a table. */
export function isKnownRow(text: string): boolean {
  const cells = text.length < 300 ? text.split(/\s{2,}/) : [];
  return cells.length > 1 && VALUE.test(cells.at(-1) ?? "") && knownAs(cells[0] ?? "").length > 0;
}

function labelAndUnit(words: string[]): [string, string] {
  const [whole, last = ""] = [words.join(" "), words.at(-1)];
  const label = words.slice(0, -1).join(" ");
  // `Waves Per SM` ends with what could be a unit.
  const hasUnit = label !== "" && knownAs(whole).length === 0 && (parseUnit(last) || knownAs(label).length > 0);
  return hasUnit ? [label, last] : [whole, ""];
}

/** The same for a row whose spaces a paste has changed. Null for a line that is no metric's row. */
export function cutByWords(text: string, values: number): string[] | null {
  const words = text
    .slice(0, 1000)
    .replace("(!) ", "")
    .split(/[ \t]+/);
  const numbers = words.length - 1 - words.findLastIndex((word) => !VALUE.test(word));
  const [label, unit] = labelAndUnit(words.slice(0, words.length - numbers));
  if (numbers === values && label !== "") return [label, unit, ...words.slice(-values)];
  if (label !== "" && knownAs(label).length === 0) return null;
  throw new InputError(
    `this row does not fit its table, so the text is wrapped, cut off or edited. ${USE_THE_ORIGINAL}`,
  );
}
