// Recording an event costs the host time that the program would not spend by itself.
// The figures are fitted on programs that were timed with and without a profiler; docs/timelines.md has the method.
import type { DetailedTrace } from "../model/trace.js";
import { startedBefore } from "./coverage.js";

const OPERATOR_NS = 3500;
const FUNCTION_NS = 1200;
/** Of the time between two calls. It holds on a fast host, where an event costs less. */
const MOST_BETWEEN = { withStacks: 0.66, without: 0.47 };
const CALL = { pytorch: { ns: 3000, most: 0.45 }, nsys: { ns: 1000, most: 0.2 } };
/** What is left of an allocation, and of a page fault, when no profiler follows each. */
export const OWN_SHARE = { allocation: 0.55, fault: 0.62 };

/** The share of a stretch between two calls that the program would take untraced. */
export function ownShareBetween(
  { operators, functions, hasStacks }: DetailedTrace,
  start: number,
  end: number,
): number {
  const count = (spans: DetailedTrace["operators"]): number => startedBefore(spans, end) - startedBefore(spans, start);
  const cost = count(operators) * OPERATOR_NS + (hasStacks ? count(functions) * FUNCTION_NS : 0);
  return 1 - Math.min(cost / (end - start), MOST_BETWEEN[hasStacks ? "withStacks" : "without"]);
}

export function ownShareOfCall({ tool }: DetailedTrace, ns: number): number {
  return 1 - Math.min(CALL[tool].ns / ns, CALL[tool].most);
}
