// Which parameters change the amount of work. Ranked as settings, the smallest problem would always win.
import { namesKnob, restricted, type Setting, settingText, valuesOf, varyingIn } from "../../model/setting.js";
import { distinct, groupBy, type NonEmpty, present, rankBy, sum } from "../../support/collections.js";
import { fold } from "../../support/text.js";

/** What one kernel or benchmark did under one setting. NaN is unknown. */
export interface Effort {
  ns: number;
  threads: number;
  /** Operations that the hardware counted. */
  operations: number;
  /** DRAM traffic. */
  bytes: number;
}

export const timeAlone = (ns: number): Sized["efforts"] =>
  new Map([["", { ns, threads: Number.NaN, operations: Number.NaN, bytes: Number.NaN }]]);

export interface Sized {
  setting: Setting;
  /** The workload that it was given, whatever its parameters say. */
  workload: string;
  /** By kernel. */
  efforts: Map<string, Effort>;
  /** The items and bytes that a benchmark says it handles. */
  declaredWork?: number[] | undefined;
}

/** A parameter that is not ranked, and what shows that it sizes the problem. */
export interface Size {
  name: string;
  /** `work` and `threads` grow with it. `time` alone, or its `name`, only suggest a size. */
  evidence: "declared" | "type" | "work" | "threads" | "time" | "name";
  isCertain: boolean;
}

/** `isExact`: the time is in proportion at step after step, which even a knob's name does not explain. */
type Evidence = Omit<Size, "name"> & { isExact?: boolean };
/** Logarithms of a later setting's figures over an earlier one's. */
type Growth = Effort & { value: number };

/** A smaller difference is padding or noise. */
const LEAST_GROWTH = Math.log(1.1);
/** On logarithms, the part of another figure's growth that is in proportion to it, and the part that still follows it. */
const [IN_PROPORTION, FOLLOWS] = [0.75, 0.5];
const SIZE_NAME =
  /^(?:batch(?:size)?|bs|seq(?:uence)?len(?:gth)?|(?:num)?(?:elements|elems|tokens)(?:\{\w+\})?|numel|(?:problem|input|image)(?:size)?|resolution|workload|dataset)$/;
/** These also name the sides of a tile, which are never larger than `LARGEST_TILE`. */
const SIZE_NAME_IF_LARGE = /^(?:[mnkwh]|n[xyz]|size|shape|len|length|count|width|height|rows|cols|columns|dim|bytes)$/;
const LARGEST_TILE = 256;
/** Threads, tiles and stages are counted in smaller numbers. */
const LARGEST_KNOB = 4096;
/** Where the launch stays as it is, these count pieces of the data. */
const NAMES_PIECES = /blocks|tiles|groups/i;
/** Slopes of one straight line differ by less. */
const ONE_SLOPE = 1.25;

/** `4096`, `4k`, `2^12` and `64x64` are one amount. NaN for a word. */
function amountOf(value: string): number {
  const factors = value.replace(/^\(|\)$/g, "").split(/[x×,]/i);
  return factors.reduce((total, factor) => {
    const [, number, power = 1, prefix = " "] =
      /^([\d.]+(?:e[+-]?\d+)?)(?:\^(\d+))?(?:([kmg])i?b?|p)?$/i.exec(factor) ?? [];
    return total * Number(number) ** Number(power) * 1000 ** " kmg".indexOf(prefix.toLowerCase());
  }, 1);
}

function namesSize(name: string, settings: Setting[]): boolean {
  const isLarge = (value: string): boolean => !(amountOf(value) <= LARGEST_TILE);
  return SIZE_NAME.test(fold(name)) || (SIZE_NAME_IF_LARGE.test(fold(name)) && valuesOf(settings, name).some(isLarge));
}

/** Over the kernels that differ, so that one whose size never changes cannot hide the others. */
function growthOf(from: Sized, to: Sized, name: string): Growth {
  const differs = (kernel: string): boolean => {
    const [a, b] = [from.efforts.get(kernel), to.efforts.get(kernel)];
    return !a || !b || [b.ns / a.ns, b.threads / a.threads].some((ratio) => Math.abs(Math.log(ratio)) > LEAST_GROWTH);
  };
  const all = distinct([...from.efforts.keys(), ...to.efforts.keys()]);
  const kernels = all.some(differs) ? all.filter(differs) : all;
  const total = ({ efforts }: Sized, figure: keyof Effort): number =>
    sum(kernels.map((kernel) => efforts.get(kernel)?.[figure] ?? 0)) || Number.NaN;
  const of = (figure: keyof Effort): number => Math.log(total(to, figure) / total(from, figure));
  const value = Math.log(amountOf(to.setting[name] ?? "") / (amountOf(from.setting[name] ?? "") || Number.NaN));
  return { value, ns: of("ns"), threads: of("threads"), operations: of("operations"), bytes: of("bytes") };
}

const timeOf = ({ efforts }: Sized): number => sum([...efforts.values()].map(({ ns }) => ns));

/** A fixed overhead hides proportion, but each further item still adds the same time. */
function risesWithItems(amounts: number[], times: number[]): boolean {
  const slopes = times
    .slice(1)
    .map((ns, at) => (ns - (times[at] ?? 0)) / ((amounts[at + 1] ?? 0) - (amounts[at] ?? 0)));
  const isStraight = slopes.length > 1 && Math.max(...slopes) < ONE_SLOPE * Math.min(...slopes);
  return slopes.every((slope) => slope > 0) && (isStraight || Math.max(...amounts) > LARGEST_KNOB);
}

/** What some settings that differ in this parameter alone say of it. */
function evidenceIn(line: Sized[], name: string, isNamed: boolean): Evidence | null {
  const declared = present(line.map(({ declaredWork }) => declaredWork));
  if (declared.length === line.length) {
    const isOther = (work: number[]): boolean =>
      work.some((amount, at) => Math.abs(Math.log(amount / (declared[0]?.[at] ?? Number.NaN))) > LEAST_GROWTH);
    return declared.some(isOther) ? { evidence: "work", isCertain: true } : null;
  }
  const amount = ({ setting }: Sized): number => amountOf(setting[name] ?? "");
  // Nothing grows in proportion from zero.
  const positive = line.length > 2 ? line.filter((one) => amount(one) !== 0) : line;
  const ordered = rankBy(positive, line.map(amount).some(Number.isNaN) ? timeOf : amount).reverse();
  const steps = ordered.slice(1).map((to, at) => growthOf(ordered[at] ?? to, to, name));
  const [value = 0, ns = 0, threads = 0, operations = 0, bytes = 0] = (
    ["value", "ns", "threads", "operations", "bytes"] as const
  ).map((figure) => sum(steps.map((step) => step[figure])));
  const isSteady = (growth: number): boolean => Math.abs(growth) <= LEAST_GROWTH;
  if (isSteady(operations)) return null;
  const neverFalls = steps.every((step) => step.ns > -LEAST_GROWTH);
  const grows = (growth: number): boolean => neverFalls && growth > LEAST_GROWTH && growth >= FOLLOWS * value;
  // One counter is not enough: a larger tile pads a product with operations, and a split adds threads and some traffic.
  const inProportion = [operations, threads, bytes].filter(
    (growth) => grows(growth) && growth >= IN_PROPORTION * value,
  );
  if (inProportion.length > 1) return { evidence: "work", isCertain: true };
  // More threads that move the same bytes only share one job out more finely.
  const hasOwnThreads = !isSteady(threads) && !isSteady(bytes);
  const timeFollows = (growth: number): boolean =>
    ns / growth >= IN_PROPORTION && steps.every((step) => step.ns * Math.sign(ns) > -LEAST_GROWTH);
  // Twice the warps may take twice the time by chance, but not at step after step.
  const keepsPace = (figure: keyof Growth): boolean =>
    steps.length > 1 && steps.every((step) => isSteady(step.ns - step[figure]));
  if (hasOwnThreads && (timeFollows(threads) || (grows(threads) && ns > 0))) {
    const isCertain = grows(threads) && timeFollows(threads) && !namesKnob(name);
    return { evidence: "threads", isCertain, isExact: grows(threads) && keepsPace("threads") };
  }
  const hasOverhead = ns > LEAST_GROWTH && !isSteady(bytes) && risesWithItems(ordered.map(amount), ordered.map(timeOf));
  if (((grows(ns) || hasOverhead) && !(threads < -LEAST_GROWTH)) || (!isSteady(operations) && timeFollows(operations)))
    return {
      evidence: "time",
      isCertain: false,
      isExact: NAMES_PIECES.test(name) && isSteady(threads) && keepsPace("value"),
    };
  return isNamed && neverFalls ? { evidence: "name", isCertain: false } : null;
}

/** `together` are parameters that change in step, as M, N and K do for square matrices. */
function evidenceFor(together: NonEmpty<string>, all: Sized[], varying: string[]): Evidence | null {
  const others = varying.filter((name) => !together.includes(name));
  const settings = all.map(({ setting }) => setting);
  const alike = groupBy(all, ({ workload, setting }) => `${workload}\n${settingText(restricted(setting, others))}`);
  const lines = [...alike.values()].filter(({ length }) => length > 1);
  // Where no two settings differ in it alone, the fastest of each value stands for that value.
  const fastest = groupBy(
    rankBy(all, (one) => -timeOf(one)),
    ({ setting }) => setting[together[0]],
  );
  const stand = lines.length > 0 ? lines : [[...fastest.values()].map(([first]) => first)];
  const found = together.flatMap((name) => {
    const votes = stand.map((line) => (line.length > 1 ? evidenceIn(line, name, namesSize(name, settings)) : null));
    const ranked = rankBy(votes, (vote) => (vote ? 1 + Number(vote.isCertain) : 0));
    const majority = ranked[Math.floor(ranked.length / 2)];
    // Data that cannot tell leaves a parameter to its name, if that is one of a tuning knob.
    return majority && (majority.isCertain || majority.isExact || !namesKnob(name)) ? [majority] : [];
  });
  return rankBy(found, ({ isCertain }) => Number(isCertain))[0] ?? null;
}

/** `declared` is what run.yaml says, which settles it. Only settings with a time give evidence. */
export function sizesAmong(all: Sized[], declared: string[] | undefined): Size[] {
  const settings = all.map(({ setting }) => setting);
  if (declared)
    return varyingIn(settings)
      .filter((name) => declared.some((size) => fold(size) === fold(name)))
      .map((name) => ({ name, evidence: "declared", isCertain: true }));
  const timed = all.filter((one) => timeOf(one) > 0);
  const varying = varyingIn(timed.map(({ setting }) => setting));
  const pattern = (name: string): string => {
    const values = valuesOf(settings, name);
    return settings.map((setting) => values.indexOf(setting[name] ?? "")).join();
  };
  return [...groupBy(varying, pattern).values()].flatMap((together) => {
    const found = evidenceFor(together, timed, varying);
    return found ? together.map((name) => ({ name, evidence: found.evidence, isCertain: found.isCertain })) : [];
  });
}

/** The settings that did the same work. Where nothing else varies, they stay together and none can be the best. */
export function byAmountOfWork<T extends Pick<Sized, "setting" | "workload">>(all: T[], sizes: Size[]): NonEmpty<T>[] {
  const varying = varyingIn(all.map(({ setting }) => setting));
  const knobs = varying.filter((name) => !sizes.some((size) => size.name === name));
  const groupsOf = (axes: string[]): NonEmpty<T>[] => {
    const sizing = varying.filter((name) => !axes.includes(name));
    const placed = all.map((one) => ({
      ...one,
      workload: `${one.workload} ${settingText(restricted(one.setting, sizing))}`.trim(),
      setting: restricted(one.setting, axes),
    }));
    return [...groupBy(placed, ({ workload }) => workload).values()].filter(({ length }) => length > 1);
  };
  const groups = groupsOf(knobs);
  return groups.length > 0 ? groups : groupsOf(varying);
}
