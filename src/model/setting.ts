import { distinct } from "../support/collections.js";

/** The value of each parameter of a sweep, as it was typed. */
export type Setting = Record<string, string>;

/** What a page calls a setting: `tile=16 block=128`. Empty for none. */
export function settingText(setting: Setting | null): string {
  let text = "";
  for (const name in setting) text += `${text && " "}${name}=${setting[name]}`;
  return text;
}

/** The same in a form that suits a file name: `tile16-block128`. */
export function settingName(setting: Setting): string {
  return Object.entries(setting)
    .map(([name, value]) => name + value)
    .join("-");
}

export function restricted(setting: Setting, names: string[]): Setting {
  return Object.fromEntries(names.map((name) => [name, setting[name] ?? ""]));
}

export function without(setting: Setting, name: string): Setting {
  return Object.fromEntries(Object.entries(setting).filter(([other]) => other !== name));
}

/** Equal for settings of the same parameters, in any order. */
export function parametersKey(setting: Setting | null): string {
  return Object.keys(setting ?? {})
    .sort()
    .join(" ");
}

export function valuesOf(settings: Setting[], name: string): string[] {
  return distinct(settings.map((setting) => setting[name] ?? ""));
}

export function varyingIn(settings: Setting[]): string[] {
  return Object.keys(settings[0] ?? {}).filter((name) => valuesOf(settings, name).length > 1);
}

/** Whether this is what a tuning knob is usually called. It settles only what the data leaves open. */
export function namesKnob(name: string): boolean {
  return /stages|warps|threads|ctas|unroll|split|tile|block|vec|group|factor|depth|config|variant|algo|mode(?!l)|impl|version|swizzle|stride|pad|per_?thread|^b[mnk]$/i.test(
    name,
  );
}
