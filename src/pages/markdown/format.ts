// No Intl here: its output depends on the machine, and loading it is slow.
import type { Figure } from "../../model/figure.js";

function grouped(digits: string): string {
  return digits.replace(/^(-?\d+)/, (whole) => whole.replace(/\B(?=(?:\d{3})+$)/g, ","));
}

/** Halves round up, as by hand: 6.85 is a hair less than that in binary. */
export function fixed(value: number, decimals: number): string {
  return grouped((value * (1 + 1e-14)).toFixed(decimals)).replace(/^-(?=[0.]+$)/, "");
}

/** Three significant digits, and four from 100 up, so that 136.7 and 140.0 stay apart. */
function significant(value: number): string {
  const size = Math.abs(value);
  if (size > 0 && size < 0.1) return String(Number(value.toPrecision(3)));
  return fixed(value, size >= 999.95 ? 0 : size >= 9.995 ? 1 : 2);
}

function scaled(value: number, units: string[]): string {
  let step = 0;
  while (step < units.length - 1 && Math.abs(value) / 1000 ** step >= 999.95) step++;
  const amount = value / 1000 ** step;
  return `${step === 0 && Number.isInteger(amount) ? amount : significant(amount)} ${units[step]}`;
}

export function time(ns: number): string {
  return scaled(ns, ["ns", "µs", "ms", "s"]);
}

/** A share that is there but tiny is not printed as zero. */
export function percent(value: number): string {
  return value > 0 && value < 0.05 ? "<0.1%" : `${fixed(value, 1).replace(/^100\.0$/, "100")}%`;
}

/** An estimate has no decimals to give, and never promises that all the time goes. */
export function estimate(value: number): string {
  return value > 0 && value < 0.95 ? `${fixed(Math.max(value, 0.1), 1)}%` : `${fixed(Math.min(value, 99), 0)}%`;
}

export function count(value: number): string {
  return Number.isInteger(value) ? fixed(value, 0) : significant(value);
}

export function waves(value: number): string {
  return value > 0 && value < 0.005 ? "<0.01" : fixed(value, value >= 100 ? 0 : 2);
}

export function signed(value: number): string {
  const digits = fixed(Math.abs(value), 1);
  return digits === "0.0" ? digits : `${value < 0 ? "−" : "+"}${digits}`;
}

export function change(ratio: number): string {
  return `${signed(100 * (ratio - 1))}%`;
}

/** The size of a change without its direction, to stand before "faster": 32.6%, or 7.8× from twofold. */
export function magnitude(ratio: number): string {
  const factor = Math.max(ratio, 1 / ratio);
  return factor >= 2 ? `${fixed(factor, 1)}×` : percent(100 * Math.abs(ratio - 1));
}

export function ratio(value: number): string {
  return fixed(value, value >= 10 ? 1 : 3);
}

/** Shared memory is sized in binary units. */
export function kibibytes(bytes: number): string {
  return `${Number((bytes / 1024).toFixed(1))} KiB`;
}

/** As typed in a results file: all its digits, without the noise of binary arithmetic. */
export function exact(value: number): string {
  const short = Number(value.toPrecision(Math.abs(value) < 1 ? 6 : 12));
  return String(short);
}

export function shape(dimensions: number[]): string {
  return dimensions.slice(0, Math.max(1, dimensions.findLastIndex((size) => size !== 1) + 1)).join("×");
}

const NUMBER_FORMATS: Partial<Record<Figure["kind"], (value: number) => string>> = {
  time,
  percent,
  estimate,
  waves,
  change,
  exact,
  bytes: (value) => scaled(value, ["B", "kB", "MB", "GB", "TB"]),
  byteRate: (value) => scaled(value, ["B/s", "kB/s", "MB/s", "GB/s", "TB/s"]),
  frequency: (value) => scaled(value, ["Hz", "kHz", "MHz", "GHz"]),
  factor: (value) => `${fixed(value, value >= 10 ? 1 : 2)}×`,
};

/** A figure with its unit, as plain text. */
export function figureText({ value, kind, unit }: Figure): string {
  if (value === null || typeof value === "string") return value ?? "";
  if (Array.isArray(value)) return kind === "interval" ? value.map(ratio).join(" to ") : shape(value);
  return (NUMBER_FORMATS[kind] ?? count)(value) + (unit ? ` ${unit}` : "");
}
