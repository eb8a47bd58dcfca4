import { split } from "shlex";
import { distinct } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import type { Placeholder } from "./order.js";

/** A shell's `${HOME}` is not one of ours. */
const PLACEHOLDER = /(?<!\$)\{([A-Za-z_]\w*)\}/g;

export function words(text: string): string[] {
  try {
    return split(text);
  } catch (error) {
    throw new InputError(`cannot split ${JSON.stringify(text)} into arguments: ${(error as Error).message}`);
  }
}

/** `name=value`, or a name that stands for itself. Names become part of file names. */
export function readPlaceholders(typed: string[], option: string): Placeholder[] {
  const named = typed.map((text) => {
    const [, name, value] = /^([A-Za-z0-9][\w.+-]*)(?:=(.*))?$/s.exec(text) ?? [];
    if (name === undefined)
      throw new InputError(
        `${option} ${text}: give a name of letters, digits, . _ + and -, as in ${option} 'name=${text}'`,
      );
    return { name, value: value ?? name };
  });
  if (distinct(named.map(({ name }) => name.toLowerCase())).length < named.length)
    throw new InputError(`${option} gives one name twice`);
  return named.length > 0 ? named : [{ name: "" }];
}

export function placeholdersIn(command: string[]): string[] {
  return command.flatMap((argument) => [...argument.matchAll(PLACEHOLDER)].map(([, name = ""]) => name));
}

/** A variant or workload that is a whole argument may stand for several; a parameter never does. No shell is involved. */
export function filled(command: string[], variant: Placeholder, workload?: Placeholder): string[] {
  const values = new Map([
    ["variant", variant.value],
    ["workload", workload?.value],
    ...Object.entries(variant.parameters ?? {}),
  ]);
  return command.flatMap((argument) => {
    const text = argument.replace(PLACEHOLDER, (whole, name) => values.get(name) ?? whole);
    return argument === "{variant}" || argument === "{workload}" ? words(text) : [text];
  });
}

/** Where the program stands, which may be behind `env NAME=value`. */
export function programAt(command: string[]): number {
  return command[0] === "env" ? command.findIndex((word, at) => at > 0 && !word.includes("=")) : 0;
}
