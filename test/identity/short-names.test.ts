import fc from "fast-check";
import { expect, test } from "vitest";
import { shortNames } from "../../src/identity/short-names.js";

fc.configureGlobal({ seed: 734, numRuns: 150 });

test("display names are short and distinct", () => {
  const word = fc.constantFrom(
    "void ",
    "ns::",
    "kernel",
    "a_very_long_generated_part_",
    "<",
    ">",
    "(",
    ")",
    "float, ",
    "7",
    "_ZN2at",
  );
  fc.assert(
    fc.property(
      fc.uniqueArray(
        fc.array(word, { minLength: 1, maxLength: 12 }).map((words) => words.join("")),
        { maxLength: 12 },
      ),
      (names) => {
        const short = [...shortNames(names).values()];
        expect(new Set(short).size).toBe(names.length);
        expect(Math.max(0, ...short.map((name) => name.length))).toBeLessThanOrEqual(60);
      },
    ),
  );
});
