// Recording an event costs the host time that the program would not spend by itself.
// The figures are fitted on programs that were timed with and without a profiler on an H200.

import type { DetailedTrace, Span } from "../model/trace.js";
import { callKind } from "./calls.js";
import { startedBefore } from "./coverage.js";

const OPERATOR_NS = 3500;
const FUNCTION_NS = 1200;
/** Of the time between two calls. It holds on a fast host, where an event costs less. */
const MOST_BETWEEN = { withStacks: 0.66, without: 0.47 };
const CALL = { pytorch: { ns: 3000, most: 0.45 }, nsys: { ns: 1000, most: 0.2 } };
/** What is left of these when no profiler follows each allocation, page fault or node of a graph. */
export const OWN_SHARE = { allocation: 0.55, fault: 0.62, graph: 0.4 };

/** The share of a stretch between two calls that the program would take untraced. */
export function ownShareBetween(
  { operators, functions, hasStacks }: DetailedTrace,
  start: number,
  end: number,
): number {
  const count = (spans: Span[]): number => startedBefore(spans, end) - startedBefore(spans, start);
  const cost = count(operators) * OPERATOR_NS + (hasStacks ? count(functions) * FUNCTION_NS : 0);
  return 1 - Math.min(cost / (end - start), MOST_BETWEEN[hasStacks ? "withStacks" : "without"]);
}

export function ownShareOfCall({ tool }: DetailedTrace, { name, start, end }: Span): number {
  const kind = callKind(name);
  if (kind === "allocate" || kind === "free") return OWN_SHARE.allocation;
  if (kind === "graph" && tool === "pytorch") return OWN_SHARE.graph;
  return 1 - Math.min(CALL[tool].ns / (end - start), CALL[tool].most);
}
