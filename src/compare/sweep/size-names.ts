// What a parameter's name and values suggest, before any figure is looked at.
import { type Setting, valuesOf } from "../../model/setting.js";
import { fold } from "../../support/text.js";

const SIZE_NAME =
  /^(?:batch(?:size)?|bs|seq(?:uence)?len(?:gth)?|(?:num)?(?:elements|elems|tokens)(?:\{\w+\})?|numel|(?:problem|input|image)(?:size)?|resolution|workload|dataset)$/;
/** These also name the sides of a tile, which are never larger than `LARGEST_TILE`. */
const SIZE_NAME_IF_LARGE = /^(?:[mnkwh]|n[xyz]|size|shape|len|length|count|width|height|rows|cols|columns|dim|bytes)$/;
const LARGEST_TILE = 256;

/** `4096`, `4k`, `2^12` and `64x64` are one amount. NaN for a word. */
export function amountOf(value: string): number {
  const factors = value.replace(/^\(|\)$/g, "").split(/[x×,]/i);
  return factors.reduce((total, factor) => {
    const [, number, power = 1, prefix = " "] =
      /^([\d.]+(?:e[+-]?\d+)?)(?:\^(\d+))?(?:([kmg])i?b?|p)?$/i.exec(factor) ?? [];
    return total * Number(number) ** Number(power) * 1000 ** " kmg".indexOf(prefix.toLowerCase());
  }, 1);
}

export function namesSize(name: string, settings: Setting[]): boolean {
  const isLarge = (value: string): boolean => !(amountOf(value) <= LARGEST_TILE);
  return SIZE_NAME.test(fold(name)) || (SIZE_NAME_IF_LARGE.test(fold(name)) && valuesOf(settings, name).some(isLarge));
}
