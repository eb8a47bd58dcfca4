// A page can hold thousands of kernels, and only the largest are looked at. So their rows are kept compressed.
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import type { Instruction, KernelCode, SourceLine } from "../../../model/code.js";
import { remember } from "../../../support/collections.js";
import { withoutHomes } from "../../../support/privacy.js";
import { quotableCode } from "../../../support/secrets.js";
import type { RowLayout } from "./row-layout.js";

const FASTEST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } };

export interface InstructionRow {
  row: string;
  layout: RowLayout;
  lines: SourceLine[];
}

/** Any line may end up on a published page. */
const quotable = (line: SourceLine): SourceLine => ({
  ...line,
  text: line.text && withoutHomes(quotableCode(line.text)),
});

export function packedCode(name: string, executed: number, rows: InstructionRow[]): KernelCode {
  // zlib returns a part of a larger buffer, which a copy lets go of.
  const text = new Uint8Array(brotliCompressSync(rows.map(({ row }) => row).join("\n"), FASTEST));
  const [layouts, lines] = [rows.map(({ layout }) => layout), rows.map((entry) => entry.lines)];
  return {
    name,
    executed,
    get instructions(): Instruction[] {
      const texts = brotliDecompressSync(text).toString().split("\n");
      const cleaned = new Map<SourceLine, SourceLine>();
      const linesAt = (at: number): SourceLine[] =>
        (lines[at] ?? []).map((line) => remember(cleaned, line, () => quotable(line)));
      const parsed = layouts.map((layout, at) => layout.instruction(texts[at] ?? "", linesAt(at)));
      return parsed.sort((a, b) => a.address - b.address);
    },
  };
}
