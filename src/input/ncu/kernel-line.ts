import type { Identity } from "../../model/launch.js";
import { memoised } from "../../support/text.js";
import { readCapability, readDimensions } from "../identity.js";
import { isFragment, openBrackets, requireWholeName } from "../kernel-name.js";
import { readCount } from "../text/numbers.js";
import { rejoined } from "../text/pasted.js";

const SHAPE = String.raw`(\([\d, ]+\)) ?x ?(\([\d, ]+\))`;
const FACTS = String.raw`, ?((?:Context|Device|Invocations) ?\d[\w ,.']*|Block Size .*)`;
// Versions before 2022 print the time of day in place of the launch shape.
const LINE_END = new RegExp(String.raw`(?:${SHAPE}|, ?\d{4}-\w{3}-\d\d ?[\d:]+|)${FACTS}$|${SHAPE},?$`);
const HAS_END = /\) ?x ?\(|(?:Context|Device|Invocations|Block Size) ?\d/;
const MORE_FACTS = /^\s*(?:[\w .]{0,12},\s*)?(?:(?:Context|Stream|Device|CC|Invocations)[ ,]*|[\d.]+[ ,]*)+$/;
const MOST_LINES = 60;

/** What a kernel's line says. It lacks what an earlier heading has said. */
export type KernelLine = Pick<Identity, "name" | "grid" | "block" | "cc" | "device" | "stream" | "count"> & {
  isSummary: boolean;
};

const parsed = memoised((text): KernelLine | null => {
  // Only the end is searched, since the name before it can be very long.
  const match = LINE_END.exec(text.slice(-300));
  if (!match) return null;
  const [end, , , facts = ""] = match;
  const fact = (label: string): string => new RegExp(`${label} ?(\\(.*?\\)|.+?)(?:, |,?$)`).exec(facts)?.[1] ?? "";
  const invocations = fact("Invocations") || /(\d+) invocations?/.exec(facts)?.[1];
  return {
    name: text.slice(0, -end.length).trim(),
    grid: readDimensions(match[1] ?? match[4] ?? fact("Grid Size")),
    block: readDimensions(match[2] ?? match[5] ?? fact("Block Size")),
    cc: readCapability(fact("CC")),
    device: fact("Device"),
    stream: fact("Stream"),
    count: readCount(invocations ?? "1") || 1,
    isSummary: invocations !== undefined,
  };
});

/** The lines outside any table. A kernel's line is among them, in several parts if it was wrapped. */
export class LooseLines {
  private lines: string[] = [];

  add(line: string): void {
    if (line.trim() === "") return;
    if (this.lines.push(line) > MOST_LINES) this.lines.shift();
  }

  clear(): void {
    if (this.lines.length > 0) this.lines = [];
  }

  /** Empties the lines, and gives the kernel's line that they hold, if any. */
  takeKernelLine(): KernelLine | null {
    const { lines } = this;
    if (lines.length === 0) return null;
    this.clear();
    let last = lines.findLastIndex((line) => HAS_END.test(line));
    if (last < 0) return null;
    while (MORE_FACTS.test(lines[last + 1]?.slice(0, 40).replace(/\d+/g, "1") ?? "")) last++;
    const startingAt = (first: number): KernelLine | null =>
      parsed(
        lines
          .slice(first, last + 1)
          .reduce(rejoined)
          .trim(),
      );
    const isWhole = (found: KernelLine | null): boolean =>
      found !== null && !isFragment(found.name) && openBrackets(found.name) >= 0;

    // ncu indents the line by two spaces, and a terminal does not indent what it wraps.
    const indented = lines.findLastIndex((line, at) => at <= last && /^ {2}\S/.test(line));
    const starts = [...Array(last + 1).keys()].reverse();
    const first = [...(indented < 0 ? [] : [indented]), ...starts].find((at) => isWhole(startingAt(at)));
    const found = startingAt(first ?? last);
    if (found && first === undefined) requireWholeName(found.name);
    return found;
  }
}
