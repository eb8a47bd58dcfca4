import type { Instruction, InstructionCounts, SourceLine } from "../../../model/code.js";
import { InputError } from "../../../support/errors.js";
import { detached } from "../../../support/text.js";
import { allColumns } from "../../csv/fast-path.js";
import { Header } from "../../csv/header.js";
import { parseRow } from "../../csv/parse.js";
import { readCount } from "../../text/numbers.js";
import { COUNT_COLUMNS, EXPORT_SOURCE } from "./columns.js";

// The GUI parts the halves of an address with a space.
const ADDRESS = /^(?:0x)?[\da-f]+(?: [\da-f]{8})?$/i;
/** Such as `<Unable to open source file>`. */
const PLACEHOLDER = /^<[A-Z][\w ]+>$/;
// ncu does not double the quotes in a line of source, so its cell ends where the next two are dashes.
const QUOTED_LINE = /^"(\d+)","(.*?)","-","-",/;

/** Where one block of the page keeps its cells. The columns differ from kernel to kernel. */
export class RowLayout {
  private readonly width: number;
  private readonly address: number;
  private readonly hasLines: boolean;
  private readonly counts: [keyof InstructionCounts, number][];
  private readonly executed: number;
  private readonly plainStart: RegExp;

  constructor(
    headings: string[],
    private readonly delimiter: string,
  ) {
    const header = new Header(headings);
    this.width = header.width;
    this.address = header.find("Address");
    this.hasLines = header.has("Line No");
    this.executed = header.find(...COUNT_COLUMNS.executed);
    this.counts = Object.entries(COUNT_COLUMNS).map(([name, labels]) => [
      name as keyof InstructionCounts,
      header.find(...labels),
    ]);
    if (this.address < 0 || this.executed < 0) {
      throw new InputError(`it counts no instructions. Profile with --set full, and export it with: ${EXPORT_SOURCE}`);
    }
    const between = this.executed - this.address - 1;
    this.plainStart = new RegExp(`^${'"",'.repeat(this.address)}"(0x[\\da-f]+)",(?:"[^"]*",){${between}}"(\\d+)"`);
  }

  /** The little that is needed of every row. Null for a row that is no instruction. */
  glance(row: string): { address: string; executed: number } | null {
    const plain = this.plainStart.exec(row);
    if (plain) return { address: plain[1] as string, executed: Number(plain[2]) };
    if (row.startsWith('"","","..."') || /^\W*[A-Z]/.test(row) || QUOTED_LINE.test(row)) return null;
    const cells = this.cellsOf(row);
    const address = cells[this.address]?.trim() ?? "";
    return cells.length > 2 && ADDRESS.test(address) ? { address, executed: this.count(cells[this.executed]) } : null;
  }

  /** A source file with Windows line ends leaves a carriage return in each line's cell, which breaks the row. */
  isBrokenLine(row: string): boolean {
    if (!this.hasLines || !/^"?\d/.test(row) || QUOTED_LINE.test(row)) return false;
    return row.split(this.delimiter, this.width).length < this.width;
  }

  /** The number and text of a line of source, if the row is one. */
  sourceLine(row: string): Omit<SourceLine, "path"> | null {
    if (!this.hasLines || !/^"?\d/.test(row)) return null;
    const [line = "", text = ""] = QUOTED_LINE.exec(row)?.slice(1) ?? this.cellsOf(row);
    return { line: Number(line), text: detached(text.trim().replace(PLACEHOLDER, "")) || null };
  }

  /** The GUI names a function in a row of its own, where the others have their instruction. */
  functionIn(row: string): string | undefined {
    const cells = this.hasLines || this.address === 0 ? [] : this.cellsOf(row);
    return cells.findIndex((cell) => cell.trim() !== "") === this.address + 1
      ? cells[this.address + 1]?.trim()
      : undefined;
  }

  instruction(row: string, lines: SourceLine[]): Instruction {
    const cells = this.cellsOf(row);
    const instruction = {
      address: Number.parseInt((cells[this.address] ?? "").replace(" ", ""), 16),
      sass: detached((cells[this.address + 1] ?? "").trim()),
      lines,
    } as Instruction;
    for (const [name, at] of this.counts) instruction[name] = this.count(cells[at]);
    return instruction;
  }

  requireWhole(row: string): void {
    if (this.cellsOf(row).length < this.width)
      throw new InputError("it is cut off in the middle of a row. Copy it again, or export it again.");
  }

  private cellsOf(row: string): string[] {
    return allColumns(row) ?? parseRow(row, this.delimiter) ?? [];
  }

  private count(cell: string | undefined): number {
    if (cell === undefined || cell === "0") return 0;
    return /^\d+$/.test(cell) ? Number(cell) : (readCount(cell) ?? 0);
  }
}
