import { parseUnit, type Unit } from "../../gpu/units.js";
import { type PrintedNumber, stepOf } from "../../support/printed-number.js";

/** A figure with the unit that it or its column was typed with. Empty is none. */
export type TypedFigure = PrintedNumber & { unit?: string };

/** `1.2 s` and `60fps` are a number and a unit. Any other text is left whole. */
export function splitUnit(typed: string): [number: string, unit: string] {
  const [, number = typed, unit = ""] = /^(?!0x)([\d.,' ]*\d(?:e[+-]?\d+)?)\s*(\p{L}[\p{L}/]*)$/iu.exec(typed) ?? [];
  return [number, unit];
}

/** `ms/frame` is a time, as `ms` is. */
export function unitOf(typed: string): Unit | undefined {
  if (/^min(?:ute)?s?$/i.test(typed)) return { kind: "time", scale: 60e9 };
  const [top = ""] = typed.split(/\/| per /);
  const part = parseUnit(top || "?");
  return part?.kind === "time" ? part : parseUnit(typed || "?");
}

/** The figure in `wanted`, with as many digits. Undefined where the two units are not known to measure one thing. */
export function converted(figure: TypedFigure, wanted: string): PrintedNumber | undefined {
  const [from, to] = [unitOf(figure.unit ?? ""), unitOf(wanted)];
  if (!from || from.kind !== to?.kind) return undefined;
  const digits = Math.floor(Math.log10(Math.abs(figure.value) / stepOf(figure)) + 1e-9) || 0;
  const text = ((figure.value * from.scale) / to.scale).toExponential(Math.max(0, Math.min(digits, 15)));
  return { value: Number(text), text };
}
