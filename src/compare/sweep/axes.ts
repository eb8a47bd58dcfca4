import { type Setting, valuesOf } from "../../model/setting.js";
import { naturalOrder } from "../../support/text.js";

/** One parameter and the values that were tried. */
export interface Axis {
  name: string;
  /** In rising order, if they have one. */
  values: string[];
  ordered: boolean;
}

/** A parameter whose best value is the last that was tried in one direction. */
export interface Edge {
  name: string;
  value: string;
  end: "lowest" | "highest";
}

export function axesOf(settings: Setting[]): Axis[] {
  return Object.keys(settings[0] ?? {}).map((name) => {
    const values = valuesOf(settings, name);
    const ordered = values.every((value) => Number.isFinite(Number(value)));
    const order = ordered ? (a: string, b: string): number => Number(a) - Number(b) : naturalOrder;
    return { name, ordered, values: values.sort(order) };
  });
}

export function edgesOf(best: Setting, axes: Axis[]): Edge[] {
  return axes.flatMap(({ name, values, ordered }): Edge[] => {
    const value = best[name] ?? "";
    // Nothing lies below a count of 0 or 1, or beyond a switch.
    if (!ordered || values.length < 2 || value === "0" || (value === "1" && /^[01]$/.test(values[0] ?? ""))) return [];
    if (value === values.at(-1)) return [{ name, value, end: "highest" }];
    return value === values[0] ? [{ name, value, end: "lowest" }] : [];
  });
}

/** The settings one step away. Values with no order are all next to each other. */
export function neighboursOf(setting: Setting, axes: Axis[]): { axis: string; setting: Setting }[] {
  return axes.flatMap(({ name, values, ordered }) => {
    const own = values.indexOf(setting[name] ?? "");
    return values
      .filter((_, at) => (ordered ? Math.abs(at - own) === 1 : at !== own))
      .map((value) => ({ axis: name, setting: { ...setting, [name]: value } }));
  });
}
