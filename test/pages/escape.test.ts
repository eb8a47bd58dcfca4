import fc from "fast-check";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { expect, test } from "vitest";
import { escapeText } from "../../src/pages/markdown/escape.js";

fc.configureGlobal({ seed: 734, numRuns: 150 });

const from = (characters, maxLength, minLength = 0) =>
  fc.string({ unit: fc.constantFrom(...characters), minLength, maxLength });

test("escaped text stays text, in a table cell and at the start of a line", () => {
  const parser = unified().use(remarkParse).use(remarkGfm);
  fc.assert(
    fc.property(
      from("a1 _*`[]()<>&|~#\\!$-+.{}", 12, 1).map((text) => text.trim() || "a"),
      (text) => {
        const [paragraph, table] = parser.parse(`${escapeText(text)}\n\n| ${escapeText(text)} |\n| - |`).children;
        expect(paragraph.children).toMatchObject([{ type: "text", value: text }]);
        expect(table.children[0].children[0].children).toMatchObject([{ type: "text", value: text }]);
      },
    ),
    { numRuns: 400 },
  );
});
