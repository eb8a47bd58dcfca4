// Whether the work grows with one parameter while the others stay as they are.
import { namesKnob, type Setting } from "../../model/setting.js";
import { distinct, present, rankBy, sum } from "../../support/collections.js";
import { amountOf } from "./size-names.js";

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
export type Evidence = Omit<Size, "name"> & { isExact?: boolean };
/** Logarithms of a later setting's figures over an earlier one's. */
type Growth = Effort & { value: number };

/** A smaller difference is padding or noise. */
const LEAST_GROWTH = Math.log(1.1);
/** On logarithms, the part of another figure's growth that is in proportion to it, and the part that still follows it. */
const [IN_PROPORTION, FOLLOWS] = [0.75, 0.5];
/** Threads, tiles and stages are counted in smaller numbers. */
const LARGEST_KNOB = 4096;
/** Where the launch stays as it is, these count pieces of the data. */
const NAMES_PIECES = /blocks|tiles|groups/i;
/** Slopes of one straight line differ by less. */
const ONE_SLOPE = 1.25;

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

export const timeOf = ({ efforts }: Sized): number => sum([...efforts.values()].map(({ ns }) => ns));

/** A fixed overhead hides proportion, but each further item still adds the same time. */
function risesWithItems(amounts: number[], times: number[]): boolean {
  const slopes = times
    .slice(1)
    .map((ns, at) => (ns - (times[at] ?? 0)) / ((amounts[at + 1] ?? 0) - (amounts[at] ?? 0)));
  const isStraight = slopes.length > 1 && Math.max(...slopes) < ONE_SLOPE * Math.min(...slopes);
  return slopes.every((slope) => slope > 0) && (isStraight || Math.max(...amounts) > LARGEST_KNOB);
}

/** What some settings that differ in this parameter alone say of it. */
export function evidenceIn(line: Sized[], name: string, isNamed: boolean): Evidence | null {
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
