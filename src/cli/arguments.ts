import { InvalidArgumentError } from "commander";
import type { ExplicitPair } from "../compare/pair.js";
import { normalCapability } from "../gpu/architectures.js";
import { readCount, readNumber } from "../input/text/numbers.js";

export function whole(least: number, most = Number.MAX_SAFE_INTEGER): (typed: string) => number {
  return (typed) => {
    const value = typed.includes(".") ? Number(typed) : readCount(typed);
    if (value !== undefined && Number.isInteger(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(
      `Give a whole number, ${most < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `${least} or more`}.`,
    );
  };
}

/** A number that may end in %. */
export function amount(typed: string): number {
  const { point, comma } = readNumber(typed);
  const value = point ?? comma;
  if (value === undefined || value < 0) throw new InvalidArgumentError("Give a number, such as 2 or 0.5.");
  return value;
}

export function tolerance(typed: string): { absolute: number } | { relative: number } {
  return typed.includes("%") ? { relative: amount(typed) / 100 } : { absolute: amount(typed) };
}

/** Bytes, or kibibytes when it ends in K, KB or KiB, as CUDA's own limits are given. */
export function bytes(typed: string): number {
  const [, kibibytes] = /^(.*?)\s*K(?:i?B)?$/i.exec(typed) ?? [];
  return kibibytes === undefined ? whole(0)(typed) : Math.round(amount(kibibytes) * 1024);
}

export function capability(typed: string): string {
  const cc = normalCapability(typed);
  if (cc === undefined) throw new InvalidArgumentError("Give a compute capability, such as 8.9 or sm_89.");
  return cc;
}

export function repeated(typed: string, earlier: string[] = []): string[] {
  return [...earlier, typed];
}

export function pair(typed: string, earlier: ExplicitPair[] = []): ExplicitPair[] {
  const [baseline, candidate, extra] = typed.split("=").map((side) => side.split("+").map((name) => name.trim()));
  if (!baseline || !candidate || extra || [...baseline, ...candidate].includes(""))
    throw new InvalidArgumentError("Write it like gain+offset=tone_fused.");
  return [...earlier, { baseline, candidate }];
}
