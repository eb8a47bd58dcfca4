import { fold, memoised } from "../../support/text.js";

// `Duration [us]` in the GUI's exports, which may add a total in brackets; `Total Time (ns)` in nsys.
const WITH_UNIT = /^(.*?)\s*(?:\[([^\]]*)\](?:\s*\(.*\))?|\((%|[numµμ]?s(?:ec)?|[KMG]?i?B)\))$/i;

export interface Heading {
  label: string;
  unit: string;
}

export const readHeading = memoised((cell): Heading => {
  const [, label = cell.trim(), inBrackets, inParentheses] = WITH_UNIT.exec(cell.trim().slice(0, 1000)) ?? [];
  return { label, unit: inBrackets ?? inParentheses ?? "" };
});

/** A table's header row, searched without regard to case, spaces or units. */
export class Header {
  readonly headings: Heading[];
  private readonly keys: string[];

  constructor(cells: string[]) {
    // Spreadsheets pad every row to the widest one.
    this.headings = cells.slice(0, cells.findLastIndex((cell) => cell.trim() !== "") + 1).map(readHeading);
    // nvprof has both `Time(%)` and `Time`.
    this.keys = this.headings.map(({ label, unit }) => fold(label) + (unit === "%" ? "%" : ""));
  }

  get width(): number {
    return this.headings.length;
  }

  /** The same for two tables of one kind. */
  get signature(): string {
    return this.keys.join();
  }

  /** Whether a row has values beyond the last heading. */
  overflows(cells: string[]): boolean {
    return cells.length > this.width && cells.slice(this.width).some((cell) => cell.trim() !== "");
  }

  /** The column of the first of these labels that is there, or -1. */
  find(...labels: string[]): number {
    return labels.map((label) => this.keys.indexOf(fold(label))).find((column) => column >= 0) ?? -1;
  }

  containing(part: string): number {
    return this.keys.findIndex((key) => key.includes(fold(part)));
  }

  has(...labels: string[]): boolean {
    return labels.every((label) => this.find(label) >= 0);
  }
}
