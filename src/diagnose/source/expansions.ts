// One operator or call in the source can become dozens of instructions. These find such lines by their code.
import { executedIf, type Listing, type Site, total, type Weight } from "./listing.js";
import { OPCODES } from "./sass.js";

/** The instructions that a cheaper form of the same lines would not need. */
export interface Expansion {
  /** Their share of all instructions executed. */
  share: number;
  weight: Weight;
}

const MATH_CALL =
  /(?<![\w.])(?:std::|tl\.|libdevice\.|math\.)?(?:pow|sqrt|cbrt|hypot|a?(?:sin|cos|tan)h?|sincos|atan2|exp(?:2|10|m1)?|log(?:2|10|1p)?|erfc?|normcdf|[lt]gamma|fmod)f?\s*\(/;
/** A range check before a slow path, and the steps with which expf splits its argument. */
const EXACT_PATH = /^(?:FCHK|CALL\.REL|FFMA\.(?:SAT|RM)|MUFU\.\w+64H)\b/;
const COEFFICIENT = /\b[FD]FMA\b.*[ -]\d\.\d{6}/;
const LEAST_COEFFICIENTS = 3;
/** Instructions that a fast intrinsic takes with its scaling, and that an exact function takes for each special one. */
const [FAST_LENGTH, EXACT_LENGTH] = [2.5, 40];
/** Instructions of one division for each high product in it, and the part that its replacement keeps. */
const [DIVISION_LENGTH, KEPT_OF_DIVISION] = [14, 0.2];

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
  return total(sites, executed) - total(sites, executedIf(/^(?:LD|ST|ATOM|RED|BAR|SHFL)/));
}

export function isIntegerDivision(sites: Site[]): boolean {
  return has(sites, OPCODES.integerDivision) || has(sites, OPCODES.highProduct);
}

/** Division and remainder of integers, which the GPU has no instruction for. */
export function integerDivisions(listing: Listing): Expansion {
  return expansionOf(listing, (sites) => {
    if (!isIntegerDivision(sites)) return 0;
    // The 64-bit routine is long, and has few high products.
    const most = has(sites, /^I2F\.[US]64/) ? Number.POSITIVE_INFINITY : 0;
    const bound = DIVISION_LENGTH * total(sites, executedIf(OPCODES.highProduct));
    const fp = total(sites, executedIf(OPCODES.fp32)) + total(sites, executedIf(OPCODES.fp64));
    return (1 - KEPT_OF_DIVISION) * Math.min(arithmetic(sites) - fp, Math.max(most, bound));
  });
}

export function isExactMath(sites: Site[]): boolean {
  const run = sites.filter((site) => site.executed > 0);
  if (!has(run, OPCODES.fp32) && !has(run, OPCODES.fp64)) return false;
  const isSeries = run.filter(({ sass }) => COEFFICIENT.test(sass)).length >= LEAST_COEFFICIENTS;
  // A polynomial of the user's own has no argument reduction.
  if (isSeries && has(run, /^(?:MUFU|F2I|I2F|FRND)/)) return true;
  if (has(sites, OPCODES.integerDivision)) return has(sites, /^FCHK/);
  return (has(run, OPCODES.special) && has(sites, EXACT_PATH)) || MATH_CALL.test(sites[0]?.lines[0]?.text ?? "");
}

/** Correctly rounded division, roots and math functions, where an intrinsic takes an instruction or two. */
export function exactMath(listing: Listing): Expansion {
  return expansionOf(listing, (sites) => {
    if (!isExactMath(sites)) return 0;
    // Sines and logarithms use no special instruction, but convert once to reduce their argument.
    const calls = Math.max(total(sites, executedIf(OPCODES.special)), total(sites, executedIf(/^(?:F2I|I2FP?\b)/)) / 2);
    const isSeries = sites.some(({ sass }) => COEFFICIENT.test(sass));
    return Math.min(arithmetic(sites), calls * (isSeries ? 2 * EXACT_LENGTH : EXACT_LENGTH / 4)) - calls * FAST_LENGTH;
  });
}
