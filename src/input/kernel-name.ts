import { InputError } from "../support/errors.js";
import { clip } from "../support/text.js";
import { USE_THE_ORIGINAL } from "./refusal.js";

/** How nsys, and people, mark a name that they have shortened. */
export const CUT_SHORT = /(?:…|\.\.\.)$/;

const NO_START = /^(?:[,)>*&\]]|[\d.,]+%?(?:\s|$)|\(\d+, ?\d)/;

function surplus(name: string, open: string, close: string): number {
  return name.split(open).length - name.split(close).length;
}

/** Positive when the name has lost its end, and negative when it has lost its start. */
export function openBrackets(name: string): number {
  // ncu sometimes drops the `<` of `<unnamed>`.
  const angles = surplus(name.replace(/(?<!\w)<unnamed>|unnamed>|->|operator ?[<>]+/g, ""), "<", ">");
  return surplus(name, "(", ")") || angles;
}

/** Whether this is plainly not where a name starts: a number, or the end of a parameter list. */
export function isFragment(name: string): boolean {
  return name === "" || NO_START.test(name) || surplus(name, "(", ")") < 0;
}

export function requireWholeName(name: string): void {
  if (!isFragment(name)) return;
  throw new InputError(
    `"${clip(name, 60)}" is only a part of a kernel's name, so this row is wrapped or does not fit its header. ` +
      USE_THE_ORIGINAL,
  );
}
