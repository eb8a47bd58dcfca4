import { distinct, groupBy } from "../support/collections.js";
import { clip } from "../support/text.js";
import { parseName, withoutScopes } from "./parse-name.js";
import { operationWords } from "./relation.js";

const LONGEST = 48;
/** A name is told from only this many others, so that the work does not grow with their square. */
export const MOST_RIVALS = 20;

interface Parts {
  name: string;
  base: string;
  template: string;
  parameters: string;
}

function partsOf(name: string): Parts {
  const { scope, function: called, templateArguments, parameters } = parseName(name);
  return {
    name,
    // Libraries have many a bare `kernel`, which only its namespace describes.
    base: /^kernel\d*$/i.test(called) ? [...scope.slice(-1), called].join("::") : called,
    template: templateArguments.length > 0 ? withoutScopes(`<${templateArguments.join(", ")}>`) : "",
    parameters: parameters ? withoutScopes(`(${parameters.join(", ")})`) : "",
  };
}

function wordsOf(text: string): string[] {
  return text.match(/\w+/g) ?? [];
}

/** A name a little over the limit is worth more whole. A longer one ends at a word. */
function shortened(base: string): string {
  if (base.length <= LONGEST + 6) return base;
  const words = base.replace(/_generated_(?:fort_)?native_/, "_…_");
  return words.length <= LONGEST ? words : clip(words, LONGEST).replace(/(?<=.{30})_[^_]*…$/, "…");
}

function withHints(base: string, hints: string[]): string {
  if (hints.length === 0) return shortened(base);
  const inner = clip(hints.join(", "), Math.max(26, LONGEST - base.length - 2));
  const room = LONGEST + 2 - inner.length;
  return `${clip(base.length > room ? base.replace(/_?kernel$/i, "") : base, room)}<${inner}>`;
}

function operationOf({ name }: Parts): string[] {
  return operationWords(name)
    .slice(0, 1)
    .map((word) => word.replace(/_kernel(?:_cuda|_impl)?$/, ""));
}

/** Long generated names differ in the middle, so show the start and the first place they part. */
function aroundDifference(base: string, others: string[]): string {
  const at = [...base].findIndex((character, index) => others.some((other) => other[index] !== character));
  const word = base.lastIndexOf("_", base.lastIndexOf("_", at < 0 ? base.length : at) - 1) + 1;
  return clip(`${base.slice(0, 15)}…${base.slice(word > 15 ? word : Math.max(at - 8, 15))}`, LONGEST);
}

function tellApart(parts: Parts, group: Parts[]): string {
  if (group.some(({ base }) => base !== parts.base)) {
    return parts.base.length > LONGEST
      ? aroundDifference(
          parts.base,
          group.map(({ base }) => base),
        )
      : withHints(parts.base, operationOf(parts));
  }
  // Overloads differ in their parameters alone, which are not template arguments.
  if (parts.parameters !== "" && group.every(({ template }) => template === ""))
    return clip(parts.base + parts.parameters, LONGEST);
  const spelled = ({ template, parameters }: Parts): string[] => wordsOf(template + parameters);
  const others = group.filter((other) => other !== parts).map(spelled);
  const own = spelled(parts);
  const telling =
    own.find((word) => others.every((other) => !other.includes(word))) ??
    own.find((word, at) => others.some((other) => other[at] !== word));
  return withHints(parts.base, distinct([...operationOf(parts), ...(telling === undefined ? [] : [telling])]));
}

export function clashesIn<T extends { label: string }>(entries: T[]): T[][] {
  return [...groupBy(entries, ({ label }) => label).values()].filter(({ length }) => length > 1);
}

/** The last resort, where no word tells them apart. */
export function numberClashes(entries: { label: string }[]): void {
  for (const group of clashesIn(entries)) for (const [at, entry] of group.entries()) entry.label += ` (${at + 1})`;
}

/** A short, distinct display name for each full kernel name. */
export function shortNames(fullNames: string[]): Map<string, string> {
  const entries = distinct(fullNames).map((name) => {
    const parts = partsOf(name);
    const whole = parts.base + parts.template;
    return { parts, label: whole.length <= LONGEST ? whole : withHints(parts.base, operationOf(parts)) };
  });
  for (const group of clashesIn(entries)) {
    const rivals = group.slice(0, MOST_RIVALS).map(({ parts }) => parts);
    for (const entry of group) entry.label = tellApart(entry.parts, rivals);
  }
  numberClashes(entries);
  return new Map(entries.map(({ parts, label }) => [parts.name, label]));
}
