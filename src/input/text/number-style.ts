import { InputError } from "../../support/errors.js";
import { ambiguityReason, type DecimalMark, provenMark, type Reading } from "./numbers.js";

/** Learns one file's decimal mark from its own numbers. */
export class NumberStyle {
  mark: DecimalMark | undefined;
  private mixed = false;
  private firstDoubt: { text: string; reading: Reading; line: number } | undefined;

  constructor(private readonly setting: DecimalMark | undefined) {
    this.mark = setting;
  }

  observe(reading: Reading): void {
    this.learn(provenMark(reading));
  }

  learn(mark: DecimalMark | undefined): void {
    if (mark === undefined || this.setting) return;
    this.mark ??= mark;
    this.mixed ||= mark !== this.mark;
  }

  /** Some number already depends on the mark, so further ones need not be noted. */
  get relied(): boolean {
    return this.firstDoubt !== undefined;
  }

  /** Notes a number that only the file's mark can settle. */
  doubt(text: string, reading: Reading, line: number): void {
    this.firstDoubt ??= { text, reading, line };
  }

  /** A file may mix both marks, as the GUI's export does, as long as no number depends on the choice. */
  requireSettled(): void {
    if (!this.firstDoubt || (this.mark !== undefined && !this.mixed)) return;
    const { text, reading, line } = this.firstDoubt;
    throw new InputError(ambiguityReason(text, reading), undefined, line);
  }
}
