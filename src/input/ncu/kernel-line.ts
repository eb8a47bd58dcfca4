import type { Identity } from "../../model/launch.js";
import { memoised } from "../../support/text.js";
import { isFragment, openBrackets, requireWholeName } from "../kernel-name.js";
import { readCapability, readDimensions } from "../launch-columns.js";
import { readCount } from "../text/numbers.js";
import { rejoined } from "../text/pasted.js";

const SHAPE = String.raw`(\([\d, ]+\)) ?x ?(\([\d, ]+\))`;
const FACTS = String.raw`, ?((?:Context|Device|Invocations) ?\d[\w ,.']*|Block Size .*)`;
// Versions before 2022 print the time of day in place of the launch shape.
const LINE_END = new RegExp(String.raw`(?:${SHAPE}|, ?\d{4}-\w{3}-\d\d ?[\d:]+|)${FACTS}$|${SHAPE},?$`);
const HAS_END = /\) ?x ?\(|(?:Context|Device|Invocations|Block Size) ?\d/;
const LAST_FACT = /(?:CC ?\d+\.\d|Stream ?\d+|Invocations ?\d+)\s*$/;
const CONTEXT = /, Context \d/;
const MOST_LINES = 60;

/** What a kernel's line says. It lacks what an earlier heading has said. */
export type KernelLine = Pick<Identity, "name" | "grid" | "block" | "cc" | "device" | "stream" | "count"> & {
  isSummary: boolean;
  /** Its name has not plainly lost its start. */
  isWhole: boolean;
};

const parsed = memoised((text): KernelLine | null => {
  // Only the end is searched, since the name before it can be very long.
  const match = LINE_END.exec(text.slice(-300));
  if (!match) return null;
  const [end, , , facts = ""] = match;
  const fact = (label: string): string => new RegExp(`${label} ?(\\(.*?\\)|.+?)(?:, |,?$)`).exec(facts)?.[1] ?? "";
  const invocations = fact("Invocations") || /(\d+) invocations?/.exec(facts)?.[1];
  const name = text.slice(0, -end.length).trim();
  return {
    name,
    isWhole: !isFragment(name) && openBrackets(name) >= 0,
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

  get holdKernelLine(): boolean {
    return this.lines.some((line) => CONTEXT.test(line));
  }

  /** Whether a kernel's line would be lost if this one were added first: to another kernel's, or for lack of room. */
  wouldLoseKernel(line: string): boolean {
    return (CONTEXT.test(line) || this.lines.length === MOST_LINES) && this.holdKernelLine;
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
    const continued = (end: number): string => lines.slice(last, end + 1).reduce(rejoined);
    last = [last + 2, last + 1].find((end) => end < lines.length && LAST_FACT.test(continued(end))) ?? last;
    const startingAt = (first: number): KernelLine | null =>
      parsed(
        lines
          .slice(first, last + 1)
          .reduce(rejoined)
          .trim(),
      );

    // ncu indents the line by two spaces, and a terminal does not indent what it wraps.
    const indented = lines.findLastIndex((line, at) => at <= last && /^ {2}\S/.test(line));
    let found = indented < 0 ? null : startingAt(indented);
    for (let first = last; first >= 0 && !found?.isWhole; first--) found = startingAt(first);
    if (found?.isWhole) return found;
    found = startingAt(last);
    if (found) requireWholeName(found.name);
    return found;
  }
}
