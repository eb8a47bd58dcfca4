// A page can hold thousands of kernels, and only the largest are looked at. So their rows are kept compressed.
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import type { Instruction, KernelCode, SourceLine } from "../../../model/code.js";
import { asInputError } from "../../../support/errors.js";
import type { RowLayout } from "./row-layout.js";

const FASTEST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } };

export interface InstructionRow {
  row: string;
  layout: RowLayout;
  lines: SourceLine[];
}

export function packedCode(file: string, name: string, executed: number, rows: InstructionRow[]): KernelCode {
  // zlib returns a part of a larger buffer, which a copy lets go of.
  const text = new Uint8Array(brotliCompressSync(rows.map(({ row }) => row).join("\n"), FASTEST));
  const [layouts, lines] = [rows.map(({ layout }) => layout), rows.map((entry) => entry.lines)];
  return {
    name,
    executed,
    get instructions(): Instruction[] {
      try {
        const texts = brotliDecompressSync(text).toString().split("\n");
        const parsed = layouts.map((layout, at) => layout.instruction(texts[at] ?? "", lines[at] ?? []));
        return parsed.sort((a, b) => a.address - b.address);
      } catch (error) {
        throw asInputError(error, file);
      }
    },
  };
}
