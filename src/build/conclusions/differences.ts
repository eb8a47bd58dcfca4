import { distinct, rankBy } from "../../support/collections.js";
import type { Conclusions } from "./on-page.js";

/** A conclusion by the name that notes cite, as it was printed. A side that lacks it is undefined. */
export interface Difference {
  name: string;
  before: string | undefined;
  after: string | undefined;
}

const NANOSECONDS: Record<string, number> = { ns: 1, µs: 1e3, ms: 1e6, s: 1e9 };
const NO_CONCLUSION = /^gpu\.|(?:^|\.)sweep\.(?!(?:.*\.)?best$)|\.(?:name|line|lineText)$/;

/** A time, an amount, or the ratio that a change stands for. Null for a word. */
function sizeOf(name: string, text = ""): number | null {
  const [, digits, unit = ""] = /^([+−]?[\d.,]+) ?(.*)$/.exec(text) ?? [];
  const amount = Number(digits?.replace("−", "-").replaceAll(",", ""));
  return digits ? (name.endsWith(".change") ? 1 + amount / 100 : amount * (NANOSECONDS[unit] ?? 1)) : null;
}

const isWord = (text: string | undefined): boolean => /^(?:[A-Za-z`]|$)/.test(text ?? "");

function isReworded({ name, before, after }: Difference, sides: Conclusions[]): boolean {
  if (before !== undefined && after !== undefined) return true;
  // A kernel that comes or goes is told once, by its class.
  const isToldByClass = ({ figures }: Conclusions): boolean =>
    name.endsWith(".cause") && figures.has(name.replace(/cause$/, "class"));
  return !sides.some((side) => side.isPartial || isToldByClass(side));
}

function hasMoved({ name, before, after }: Difference, now: Conclusions, margin: number): boolean {
  const [from, to] = [sizeOf(name, before), sizeOf(name, after)];
  // An end-to-end figure is known by its runs.
  const isKey = /\.(?:time|change)$/.test(name) || now.figures.has(`${name}.runs`);
  return Boolean(isKey && from && to && Math.abs(to / from - 1) * 100 > margin);
}

/** Words first, the broadest on top, then key figures that moved by more than the margin, in percent. */
export function differences(old: Conclusions, now: Conclusions, margin: number): Difference[] {
  const changed = distinct([...now.figures.keys(), ...old.figures.keys()])
    .map((name) => ({ name, before: old.figures.get(name), after: now.figures.get(name) }))
    .filter(({ name, before = "", after = "" }) => before !== after && !NO_CONCLUSION.test(name));
  const isInWords = ({ before, after }: Difference): boolean => isWord(before) && isWord(after);
  const words = changed.filter((one) => isInWords(one) && isReworded(one, [old, now]));
  const amounts = changed.filter((one) => !isInWords(one) && hasMoved(one, now, margin));
  const verdict = { name: "verdict", before: old.verdict ?? undefined, after: now.verdict ?? undefined };
  const isVerdictTold = words.some((one) => /^(?:[^.]+\.)?verdict$/.test(one.name) && isSameChange(one, verdict));
  return [
    ...(old.verdict === now.verdict || isVerdictTold ? [] : [verdict]),
    ...rankBy(words, ({ name }) => -name.split(".").length),
    ...rankBy(amounts, ({ name }) => Number(/(?:^|\.)total\./.test(name))),
  ];
}

const isSameChange = (a: Difference, b: Difference): boolean => a.before === b.before && a.after === b.after;

/** A variant's verdict mostly is that of its kernel time, and of its workload if it has only one. */
export function withoutRepeats(all: Difference[], { figures }: Conclusions): Difference[] {
  const totals = [...figures.keys()].filter((name) => name.endsWith(".total.verdict"));
  const byName = new Map(all.map((one) => [one.name, one]));
  return all.filter((one) => {
    const [, outer = "", inner] = /^(.+)\.([^.]+)\.verdict$/.exec(one.name) ?? [];
    const broader = byName.get(`${outer}.verdict`);
    if (!broader || !isSameChange(one, broader)) return true;
    const [first, second] = totals.filter((name) => name.startsWith(`${outer}.`));
    const isOnlyWorkload = !second && first === `${outer}.${inner}.total.verdict`;
    return inner !== "total" && !isOnlyWorkload;
  });
}
