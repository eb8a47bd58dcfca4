import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { TraceBuilder } from "../../src/input/trace-builder.js";
import { Column } from "../../src/model/trace-rows.js";

const FACTS = { tool: "nsys", gpus: [], isAmd: false, hasStacks: false, rank: null, notices: [] };

describe("a packed trace", () => {
  it("keeps fractions and large numbers that follow small integers", () => {
    const values = Array.from({ length: 10_000 }, (_, at) => ({ 5000: 2 ** 40, 9000: 0.5 })[at] ?? at - 7);
    const column = new Column();
    for (const value of values) column.push(value);
    expect(values.map((_, at) => column.at(at))).toEqual(values);
  });

  it("joins work to the earliest call that bears its number, in whatever order they come", () => {
    const number = fc.integer({ min: -1, max: 80 });
    const calls = fc.uniqueArray(fc.record({ start: fc.nat(1e6), number }), {
      selector: ({ start }) => start,
      size: "large",
    });
    const joins = fc.property(calls, fc.array(number, { size: "large" }), (made, numbers) => {
      const builder = new TraceBuilder();
      for (const call of made) builder.addSpan("calls", "launch", call.start, call.start + 1, 0, call.number);
      for (const [at, own] of numbers.entries())
        builder.addWork({ kind: "memset", name: "" }, at, at + 1, 0, 0, 0, own);
      const earliestFirst = made.toSorted((a, b) => a.start - b.start);
      expect([...builder.finish(FACTS).work].map(({ call }) => call?.start)).toEqual(
        numbers.map((own) => earliestFirst.find((call) => own >= 0 && call.number === own)?.start),
      );
    });
    fc.assert(joins, { seed: 1, numRuns: 50 });
  });
});
