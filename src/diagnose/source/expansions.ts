// One operator or call in the source can become dozens of instructions. These find such lines by their code.
import { executions, type Listing, type Site, total, type Weight } from "./listing.js";
import { OPCODES } from "./sass.js";

/** The instructions that a cheaper form of the same lines would not need. */
interface Expansion {
  /** Their share of all instructions executed. */
  share: number;
  weight: Weight;
}

const MATH_CALL =
  /(?<![\w.])(?:std::|tl\.|libdevice\.|math\.)?(?:pow|sqrt|cbrt|hypot|a?(?:sin|cos|tan)h?|sincos|atan2|exp(?:2|10|m1)?|log(?:2|10|1p)?|erfc?|normcdf|[lt]gamma|fmod)f?\s*\(/i;
/** A range check before a slow path, and the step with which expf splits its argument. */
const EXACT_PATH = /^(?:FCHK|CALL\.REL|FFMA\.RM|MUFU\.\w+64H)\b/;
const COEFFICIENT = /\b[FD]FMA\b.*[ -]\d\.\d{6}/;
/** Of the functions that nvcc expands to a series, `tanhf` has the fewest. */
const LEAST_COEFFICIENTS = 3;
/**
 * Instructions for each special one: with an intrinsic, in a division or root, and in a series. Fitted on gravity and
 * sph_density, except the second, which is assumed.
 */
const LENGTH = { fast: 2.5, exact: 10, series: 80 };
/** Instructions of nvcc's signed division for each high product in it, and the part that a constant divisor needs. */
const DIVISION = { length: 14, kept: 0.2 };
/** A `/` or `%` that starts no comment, or Python's `//` and Fortran's `mod`. */
const DIVIDES = /%|(?<![/*])\/(?![/*])|\w ?\/\/ ?\w+ ?(?:$|[-+*%),\]])|\bmod(?:ulo)?\(/i;

const executed: Weight = (site) => site.executed;
const has = (sites: Site[], kind: RegExp): boolean => sites.some(({ opcode }) => kind.test(opcode));

function expansionOf({ groups, executed: all }: Listing, removable: (sites: Site[]) => number): Expansion {
  const parts = new Map<Site, number>();
  let saved = 0;
  for (const sites of groups) {
    const own = Math.max(0, removable(sites));
    saved += own;
    if (own > 0) for (const site of sites) parts.set(site, own / sites.length);
  }
  return { share: saved / all, weight: (site) => parts.get(site) ?? 0 };
}

/** Instructions of the line that compute, and neither load nor store. */
function arithmetic(sites: Site[]): number {
  return total(sites, executed) - executions(sites, "notArithmetic");
}

/** Whether each line, where the capture holds its text, can be one that matches. */
const mayRead = ([first]: Site[], pattern: RegExp): boolean =>
  !first?.lines.length || first.lines.some(({ text }) => text === null || pattern.test(text));

/** Finds the lines that divide by a variable. A constant divisor takes a few instructions, and leaves little to gain. */
export function divisionTest({ sites: all }: Listing): (sites: Site[]) => boolean {
  const hasReciprocal = has(all, OPCODES.integerDivision);
  // The reciprocal may be taken before the loop. What stays is a high product, and comparisons that correct it.
  return (sites) =>
    hasReciprocal &&
    has(sites, OPCODES.highProduct) &&
    (has(sites, OPCODES.integerDivision) || (has(sites, /^ISETP\.G[ET]\.U32/) && mayRead(sites, DIVIDES)));
}

/** Division and remainder of integers, which the GPU has no instruction for. */
export function integerDivisions(listing: Listing): Expansion {
  const divides = divisionTest(listing);
  return expansionOf(listing, (sites) => {
    if (!divides(sites)) return 0;
    // The 64-bit routine is long, and has few high products.
    const most = has(sites, /^U?I2F\.[US]64\.RP/) ? Number.POSITIVE_INFINITY : 0;
    const bound = DIVISION.length * executions(sites, "highProduct");
    const fp = executions(sites, "fp32") + executions(sites, "fp64");
    return (1 - DIVISION.kept) * Math.min(arithmetic(sites) - fp, Math.max(most, bound));
  });
}

export function isExactMath(sites: Site[]): boolean {
  const run = sites.filter((site) => site.executed > 0);
  if (!has(run, OPCODES.fp32) && !has(run, OPCODES.fp64)) return false;
  const isSeries = run.filter(({ sass }) => COEFFICIENT.test(sass)).length >= LEAST_COEFFICIENTS;
  // A polynomial of the user's own has no argument reduction, and calls nothing.
  if (isSeries && has(run, /^(?:MUFU|F2I|I2F|FRND)/) && mayRead(sites, MATH_CALL)) return true;
  if (has(sites, OPCODES.integerDivision)) return has(sites, /^FCHK/);
  // The text proves nothing, since `--use_fast_math` turns the same call into an intrinsic.
  return has(run, OPCODES.special) && has(sites, EXACT_PATH);
}

/** Correctly rounded division, roots and math functions, where an intrinsic takes an instruction or two. */
export function exactMath(listing: Listing): Expansion {
  return expansionOf(listing, (sites) => {
    if (!isExactMath(sites)) return 0;
    // Sines and logarithms use no special instruction, but convert once to reduce their argument.
    const calls = Math.max(executions(sites, "special"), executions(sites, "floatAndInteger") / 2);
    const isSeries = sites.some(({ sass }) => COEFFICIENT.test(sass));
    return Math.min(arithmetic(sites), calls * LENGTH[isSeries ? "series" : "exact"]) - calls * LENGTH.fast;
  });
}
