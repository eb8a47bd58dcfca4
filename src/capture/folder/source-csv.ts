import { COUNT_COLUMNS } from "../../input/ncu/source-page/columns.js";
import type { Instruction, InstructionCounts, KernelCode } from "../../model/code.js";
import { distinct, groupBy } from "../../support/collections.js";

const COUNTS = Object.keys(COUNT_COLUMNS) as (keyof InstructionCounts)[];

/** Like ncu, this does not double a quote in a line of source. */
const row = (...cells: unknown[]): string => cells.map((cell) => `"${cell}"`).join(",");
const HEADER = row("Line No", "Source", "Address", "Source", ...COUNTS.map((count) => COUNT_COLUMNS[count][0]));

function instructionRow(instruction: Instruction): string {
  const { address, sass } = instruction;
  return row("", "", `0x${address.toString(16)}`, sass, ...COUNTS.map((count) => instruction[count]));
}

/** An inlined instruction's lines are read in the order of their files, so that order is kept. */
function inFirstOrder(chains: string[][]): string[] {
  const paths = distinct(chains.flat());
  const first = paths.find((path) => chains.every((chain) => chain.indexOf(path) <= 0)) ?? paths[0];
  if (first === undefined) return [];
  return [first, ...inFirstOrder(chains.map((chain) => chain.filter((path) => path !== first)))];
}

function rowsOf({ name, instructions }: KernelCode): string[] {
  const block = (path: string): string[] => [row("File Path", path), row("Function Name", name), HEADER];
  const placed = instructions.flatMap((instruction) => instruction.lines.map((line) => ({ ...line, instruction })));
  const fileRows = (path: string): string[] => {
    const own = placed.filter((entry) => entry.path === path).sort((a, b) => a.line - b.line);
    return [...groupBy(own, ({ line, text }) => row(line, text ?? "", "-", "-", ...COUNTS.map(() => "-")))].flatMap(
      ([lineRow, entries]) => [lineRow, ...entries.map(({ instruction }) => instructionRow(instruction))],
    );
  };
  return [
    // Each launch opens with its instructions that have no line, which also parts it from a launch of the same name.
    ...block(""),
    ...instructions.filter(({ lines }) => lines.length === 0).map(instructionRow),
    ...inFirstOrder(instructions.map(({ lines }) => lines.map(({ path }) => path))).flatMap((path) => [
      ...block(path),
      ...fileRows(path),
    ]),
  ];
}

/** A source page in ncu's own form, with only the columns that are read. */
export function sourceCsv(functions: KernelCode[]): string {
  return `${functions.flatMap(rowsOf).join("\n")}\n`;
}
