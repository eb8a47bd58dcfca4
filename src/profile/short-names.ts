import { distinct, groupBy } from "../support/collections.js";
import { withoutPrivateParts } from "../support/privacy.js";
import { clip } from "../support/text.js";

const LONGEST = 48;

// Words in template arguments that say nothing about what a kernel computes.
const PLUMBING =
  /^(?:void|const|unsigned|signed|int|long|short|char|bool|float|double|true|false|_*(?:nv_)?(?:half|bfloat16)|B?Float\d+|Half|lambda|instance|operator|array|T\d+|\d+\w?|Tensor\w*|Scalar|\w*OffsetCalculator|gpu_kernel\w*|[AB]?(?:Un|Bin)aryFunctor|\w+Op(?:Scalar|List|ScalarList)?Functor|ReduceOp|func_wrapper_t)$/;
// ncu sometimes drops the `<` of `<unnamed>`, so one straight after a name opens its template arguments.
const NAMESPACE = /(?:(?<!\w)<unnamed>|unnamed>|\(anonymous namespace\)|\b\w+)::/g;

interface Parts {
  base: string;
  template: string;
  parameters: string;
}

/** Splits off a bracketed tail. Names are often unbalanced, so the search runs from the end. */
function splitTail(text: string, open: string, close: string): [string, string] {
  if (!text.endsWith(close)) return [text, ""];
  for (let at = text.length - 1, depth = 0; at > 0; at--) {
    if (text[at] === close) depth++;
    else if (text[at] === open && --depth === 0) return [text.slice(0, at), text.slice(at)];
  }
  return [text, ""];
}

/** A mangled name spells each identifier as its length and its letters. */
function mangledParts(name: string): Parts {
  const words: string[] = [];
  const token = /S[\dA-Z]*_|L[a-z]n?\d+E|T\d*_|(\d+)|./gy;
  let base: string | undefined;
  for (let match = token.exec(name); match; match = token.exec(name)) {
    const length = Number(match[1] ?? 0);
    if (length > 0) words.push(name.slice(token.lastIndex, token.lastIndex + length));
    else if (words.length > 0) base ??= words.splice(0).at(-1);
    token.lastIndex += length;
  }
  const telling = words.filter((word) => word.length > 6 && !word.startsWith("_GLOBAL__"));
  return {
    base: base ?? words.at(-1) ?? name,
    template: base && telling.length > 0 ? `<${telling.join(", ")}>` : "",
    parameters: name,
  };
}

/** nsys ends a long name with an ellipsis. What is left of its last word is dropped, and its brackets are closed. */
function completed(name: string): string {
  const kept = /^(.*[(<].*?)\w*(?:…|\.\.\.)(?: \(\d+\))?$/.exec(name.slice(0, 1000))?.[1];
  if (kept === undefined) return name;
  const closers: string[] = [];
  for (const character of kept) {
    if ("(<".includes(character)) closers.unshift(character === "(" ? ")" : ">");
    else if (character === closers[0]) closers.shift();
  }
  return `${kept}${closers.length > 0 ? "…" : ""}${closers.join("")}`;
}

function partsOf(name: string): Parts {
  if (name.startsWith("_Z")) return mangledParts(name);
  const plain = withoutPrivateParts(name).replace(NAMESPACE, "");
  const [called, parameters] = splitTail(/…|\.\.\./.test(plain) ? completed(plain) : plain, "(", ")");
  const [head, template] = splitTail(splitTail(called, "[", "]")[0], "<", ">");
  // What stands before the name of a C++ function is its return type.
  const base =
    parameters !== "" || template !== "" ? (head.trim().split(" ").at(-1) ?? head) : head.replace(/^void /, "");
  return { base: base || name, template: template.replace(/\((?:unsigned )?\w+\)(?=\d)/g, ""), parameters };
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

function operationOf({ template }: Parts): string[] {
  const word = wordsOf(template).find((candidate) => !PLUMBING.test(candidate));
  return word === undefined ? [] : [word.replace(/_kernel(?:_cuda|_impl)?$/, "")];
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
  if (parts.parameters.startsWith("(") && group.every(({ template }) => template === ""))
    return clip(parts.base + parts.parameters, LONGEST);
  const spelled = ({ template, parameters }: Parts): string[] =>
    wordsOf(template + (parameters.startsWith("_Z") ? "" : parameters));
  const others = group
    .slice(0, 20)
    .filter((other) => other !== parts)
    .map(spelled);
  const own = spelled(parts);
  const telling =
    own.find((word) => others.every((other) => !other.includes(word))) ??
    own.find((word, at) => others.some((other) => other[at] !== word));
  return withHints(parts.base, distinct([...operationOf(parts), ...(telling === undefined ? [] : [telling])]));
}

/** A short, distinct display name for each full kernel name. */
export function shortNames(fullNames: string[]): Map<string, string> {
  const entries = distinct(fullNames).map((name) => {
    const parts = partsOf(name);
    // Libraries have many a bare `kernel`, which only its namespace describes.
    if (/^kernel\d*$/i.test(parts.base)) parts.base = /\w+::kernel\d*(?=[<(])/i.exec(name)?.[0] ?? parts.base;
    const whole = parts.base + parts.template;
    return { name, parts, short: whole.length <= LONGEST ? whole : withHints(parts.base, operationOf(parts)) };
  });
  for (const group of groupBy(entries, ({ short }) => short).values()) {
    const rivals = group.slice(0, 20).map(({ parts }) => parts);
    if (group.length > 1) for (const entry of group) entry.short = tellApart(entry.parts, rivals);
  }
  for (const group of groupBy(entries, ({ short }) => short).values()) {
    if (group.length > 1) for (const [at, entry] of group.entries()) entry.short += ` (${at + 1})`;
  }
  return new Map(entries.map(({ name, short }) => [name, short]));
}

export function withoutParameters(name: string): string {
  return splitTail(name, "(", ")")[0];
}

/** The function's own name, as `ncu --kernel-name` and people's prose use it. */
export function functionName(name: string): string {
  return partsOf(name).base;
}
