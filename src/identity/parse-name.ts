import { withoutPrivateParts } from "../support/privacy.js";
import { byName } from "./by-name.js";
import { demangled } from "./demangle.js";

/** A kernel's name, or a type among its template arguments, in its parts. */
export interface ParsedName {
  /** Namespaces, classes and enclosing functions, outermost first. ncu prints only some of them. */
  scope: string[];
  /** As `ncu --kernel-name` and people's prose use it. */
  function: string;
  templateArguments: string[];
  /** Null where the name has no parameter list, as with `extern "C"`, Triton and `--print-kernel-base function`. */
  parameters: string[] | null;
  /** The name has lost its end. */
  isCut: boolean;
}

// ncu sometimes drops the `<` of `<unnamed>`, so one straight after a name opens its template arguments.
const UNNAMED = /(?:(?<!\w)<unnamed>|unnamed>|\(anonymous namespace\)|\b_(?:GLOBAL__N|INTERNAL)_\w+)::/g;
/** nsys ends a long name with an ellipsis, and may number it. The GUI ends it with two dots. */
const CUT = /(?:…|\.\.\.?)(?: \(\d+\))?$/;
/** Any name of one word but a mangled one. */
const ONE_WORD = /^(?!_Z)\w+$/;
const CLOSERS: Record<string, string> = { "(": ")", "<": ">", "[": "]", "{": "}" };

/** Splits where no bracket is open. */
function splitOutside(text: string, separator: string): string[] {
  const pieces: string[] = [];
  let [start, depth] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at] as string;
    if ("(<[{".includes(character)) depth++;
    else if (")>]}".includes(character)) depth = Math.max(0, depth - 1);
    else if (depth === 0 && character === separator[0] && text.startsWith(separator, at)) {
      pieces.push(text.slice(start, at));
      start = at + separator.length;
    }
  }
  return [...pieces, text.slice(start)];
}

/** Splits off a bracketed tail. Names are often unbalanced, so the search runs from the end. */
function splitTail(text: string, open: string): [string, string[] | null] {
  if (!text.endsWith(CLOSERS[open] as string)) return [text, null];
  for (let at = text.length - 1, depth = 0; at > 0; at--) {
    if (text[at] === CLOSERS[open]) depth++;
    else if (text[at] === open && --depth === 0) {
      const items = splitOutside(text.slice(at + 1, -1), ",").map((item) => item.trim());
      return [text.slice(0, at), items.filter(Boolean)];
    }
  }
  return [text, null];
}

/** Drops what is left of the last word, and closes the open brackets. CUTLASS spells a whole kernel as one word. */
function completed(name: string): string {
  const closers: string[] = [];
  for (const character of name) {
    if (character in CLOSERS) closers.push(CLOSERS[character] as string);
    else if (character === closers.at(-1)) closers.pop();
  }
  const whole = name.replace(CUT, "");
  if (closers.length === 0) return whole.endsWith(")") ? whole : name;
  return `${whole.replace(/(?<!\w)(cutlass\w*_)?\w*$/, "$1")}…${closers.reverse().join("")}`;
}

/** One spelling for what profilers and demanglers print differently. */
export function plainSpelling(name: string): string {
  return (/[\\/]/.test(name) ? withoutPrivateParts(name) : demangled(name))
    .replaceAll("\u00a0", " ")
    .replace(UNNAMED, "")
    .replace(/\[(?:abi:|clone )[^\]]*\]/g, "")
    .replace(/operator ?(?:\(\)|[<>]=?(?=\())/g, "operator")
    .replace(/\) const\b/g, ")")
    .replace(/\((?:unsigned )?[\w:]+(?: long)?\)(?=-?\d)/g, "")
    .trim();
}

/** For a part between `::`. A lambda is called `lambda`. */
function withoutBrackets(part: string): string {
  return /^[[{]lambda|^'lambda/.test(part) ? "lambda" : part.replace(/(?<=.)[(<].*/s, "");
}

export const parseName = byName((name): ParsedName => {
  if (ONE_WORD.test(name)) return { scope: [], function: name, templateArguments: [], parameters: null, isCut: false };
  const plain = plainSpelling(name);
  const isCut = CUT.test(plain);
  const [called, parameters] = splitTail(isCut ? completed(plain) : plain, "(");
  const [head, templateArguments] = splitTail(called.replace(/ ?\[(?!lambda)[^[\]]*\]$/, ""), "<");
  // What stands before the name of a C++ function is its return type.
  const isCpp = parameters !== null || templateArguments !== null || head.includes("::");
  const qualified = isCpp ? (splitOutside(head.trim(), " ").at(-1) ?? head) : head.replace(/^void /, "");
  const parts = splitOutside(qualified.replace(/^&/, ""), "::");
  const last = parts.pop() ?? "";
  return {
    scope: parts.filter(Boolean).map(withoutBrackets),
    function: (parts.length > 0 ? withoutBrackets(last) : last) || name,
    templateArguments: templateArguments ?? [],
    parameters,
    isCut,
  };
});

/** The function's own name, as `ncu --kernel-name` and people's prose use it. */
export function functionName(name: string): string {
  return parseName(name).function;
}

export function withoutScopes(text: string): string {
  return text.replace(/\b\w+::/g, "");
}

/** It has no namespace, template or parameters, as with `extern "C"` and Triton. */
export function isBare({ scope, templateArguments, parameters }: ParsedName): boolean {
  return scope.length + templateArguments.length === 0 && parameters === null;
}
