import { distinct } from "../support/collections.js";
import { byName } from "./by-name.js";
import { identify } from "./identify.js";
import { libraryName } from "./library-name.js";
import { parseName, withoutScopes } from "./parse-name.js";
import { generatedPart, LAMBDA_NUMBER } from "./stem.js";
import { userCodeIn, userScopeIn } from "./user-code.js";

// Words in template arguments that say nothing about what a kernel computes.
const PLUMBING =
  /^(?:void|const|unsigned|signed|int|long|short|char|bool|float|double|true|false|_*(?:nv_)?(?:half|bfloat16)|B?Float\d+|Half|lambda|instance|operator|array|T\d+|\d+\w?|Tensor\w*|Scalar|\w*OffsetCalculator|gpu_kernel\w*|[AB]?(?:Un|Bin)aryFunctor|\w+Op(?:Scalar|List|ScalarList)?Functor|ReduceOp|func_wrapper_t)$/;
const DATA_TYPE =
  /^(?:u?(?:char|short|int|long|float|double)\d|_*(?:nv_)?(?:half|bfloat16|fp8)\w*|u?int\d+_t|complex)$/;

/** The words of a name's template arguments that may say what it computes, such as a function object's name. */
export function operationWords(name: string): string[] {
  const words = withoutScopes(parseName(name).templateArguments.join()).match(/\w+/g) ?? [];
  return words.filter((word) => !PLUMBING.test(word));
}

/** Demanglers differ in spaces, `const`, literals, and how they print the parameters of a lambda's enclosing function. */
function canonical(types: string[]): string {
  const text = types
    .join()
    .replace(/\([^()]*\)::/g, " ")
    .replace(LAMBDA_NUMBER, " $1");
  const words = withoutScopes(text).match(/-?\w+|\*/g) ?? [];
  return words
    .filter((word) => word !== "const" && word !== "void")
    .map((word) => (word === "true" ? "1" : word === "false" ? "0" : word.replace(/^(-?\d+)[ul]+$/i, "$1")))
    .join(" ");
}

/** Many classes have a `run` or an `apply`, so such a function is known by its class too. */
function ownCodeIn(name: string): string | undefined {
  const scope = userScopeIn(name);
  return scope && /^[A-Z]/.test(scope) ? `${scope}::${userCodeIn(name)}` : userCodeIn(name);
}

/** Equal for one function and its template arguments, mangled or plain, from any profiler. It leaves out the scope. */
export const signatureOf = byName((name): string => {
  const { function: called, templateArguments } = parseName(name);
  return `${ownCodeIn(name) ?? called}<${canonical(templateArguments)}>${called === "lambda" ? generatedPart(name)?.position : ""}`;
});

/**
 * Equal for kernels that do one job, whatever their tile sizes, data types, parameters and generated parts.
 * PyTorch's GELU and its fill are one template, and two families. A library's matrix products are one family.
 */
export const familyOf = byName((name): string => {
  const library = libraryName(name);
  if (library?.tile) return [library.kind, library.pass].join(" ");
  const called = generatedPart(name)?.stem ?? parseName(name).function;
  const operation = ownCodeIn(name) ?? distinct(operationWords(name).filter((word) => !DATA_TYPE.test(word)));
  // A framework picks among its loops by alignment and size, and only the first word names the operation.
  if (identify(name).origin === "framework" && Array.isArray(operation) && operation.length > 0)
    return `${called.replace(/^(?:vectorized|unrolled)_(?=elementwise)/, "")} ${operation[0]}`;
  return `${called} ${operation}`;
});

/** ncu leaves out some namespaces, and which ones depends on its version. */
function scopesAgree(a: string, b: string): boolean {
  const holders = [userScopeIn(a), userScopeIn(b)];
  if (holders[0] && holders[1] && holders[0] !== holders[1]) return false;
  const { madeWith } = identify(a);
  if (madeWith !== null && madeWith === identify(b).madeWith) return true;
  const [shorter = [], longer = []] = [parseName(a).scope, parseName(b).scope].sort((x, y) => x.length - y.length);
  return shorter.every((part) => longer.includes(part));
}

/** Whether two names can be one compiled kernel, printed in two ways: mangled, simplified, cut short or bare. */
export function canBeOneKernel(a: string, b: string): boolean {
  if (a === b) return true;
  const [first, second] = [parseName(a), parseName(b)];
  if (first.function !== second.function || !scopesAgree(a, b)) return false;
  const isUntold = [first, second].some((name) => name.parameters === null && name.templateArguments.length === 0);
  if (isUntold) return userCodeIn(a) === undefined || userCodeIn(b) === undefined || signatureOf(a) === signatureOf(b);
  const agree = (part: "templateArguments" | "parameters"): boolean => {
    const [x, y] = [canonical(first[part] ?? []), canonical(second[part] ?? [])];
    return x === y || (first.isCut && y.startsWith(x)) || (second.isCut && x.startsWith(y));
  };
  // A template's parameters follow from its arguments, and ncu prints them as `T1`.
  return agree("templateArguments") && (first.templateArguments.length > 0 || agree("parameters"));
}

/**
 * - `same`: one kernel, however it is printed.
 * - `renumbered`: they differ in a generated part, so either may be the other or its sibling. Their order may tell.
 * - `retuned`: one job, with other sizes, types or parameters, or by another of a library's kernels.
 * - `different`: the names show that they do different jobs.
 * - `unknown`: the names do not tell, as when the user renamed a kernel or wrote another.
 */
export type Relation = "same" | "renumbered" | "retuned" | "different" | "unknown";

export function relationOf(a: string, b: string): Relation {
  if (canBeOneKernel(a, b)) return "same";
  if (familyOf(a) === familyOf(b)) {
    if (!scopesAgree(a, b) && !libraryName(a)?.tile) return "unknown";
    const [first, second] = [generatedPart(a), generatedPart(b)];
    return first && second && (first.position !== second.position || first.kind === "hash") ? "renumbered" : "retuned";
  }
  const [first, second] = [libraryName(a), libraryName(b)];
  const isOneTemplate = parseName(a).function === parseName(b).function;
  const kindsDiffer = first?.kind && second?.kind && first.kind !== second.kind;
  return kindsDiffer || (isOneTemplate && (first !== null || userCodeIn(a) !== undefined)) ? "different" : "unknown";
}
