import type { Tool } from "../../model/launch.js";
import { InputError } from "../../support/errors.js";
import type { Context, RowReader, Table } from "../form.js";
import { LIMITS } from "../limits.js";
import { cutOff } from "../refusal.js";
import { allColumns } from "./fast-path.js";
import { type Dialect, parseRow, parseRows, unframed } from "./parse.js";

const BATCH_CHARACTERS = 200_000;

/** A row starts with a number, and a letter there may be the next table's header. */
function startsWithNumber(line: string): boolean {
  const first = line.charCodeAt(0);
  return first === 34 ? line.charCodeAt(1) <= 57 : first >= 48 && first <= 57;
}

function hasOpenQuote(line: string): boolean {
  return line.includes('"') && line.split('"').length % 2 === 0;
}

/** Picks a table's rows out of the lines around them and hands their cells to a form. */
export class CsvTable implements Table {
  readonly form: string;
  readonly tool: Tool;
  readonly view: string | undefined;
  private readonly delimiter: string;
  private readonly fullyQuoted: boolean;
  private batch: { text: string; line: number }[] = [];
  private batchSize = 0;
  /** A row whose quoted cell runs on to the next line. */
  private open: { text: string; line: number } | null = null;
  private rowBefore = "";
  private lastRow = "";
  private lastRowLine = 0;
  private over = false;
  /** ncu prints some sections, such as NUMA affinity and NVLink, as tables of their own among a launch's rows. */
  private innerWidth = 0;

  constructor(
    private readonly reader: RowReader,
    { delimiter, quoted }: Dialect,
    private readonly context: Context,
  ) {
    this.delimiter = delimiter;
    this.fullyQuoted = quoted;
    this.view = reader.view;
    this.form = reader.form;
    this.tool = reader.tool;
  }

  takePlain(line: string): boolean {
    if (this.open) {
      this.continueRow(this.open, line);
      return true;
    }
    const cells = startsWithNumber(line) && !this.over ? this.reader.prefilter?.(line) : null;
    if (!cells) return false;
    if (this.batch.length > 0) this.flush();
    this.accept(cells, line);
    return true;
  }

  take(line: string): void {
    this.over ||= this.reader.lastLine?.test(line) ?? false;
    const text = this.reader.rewrite?.(line) ?? unframed(line, this.delimiter);
    const cells = this.fullyQuoted && this.form === "details" ? allColumns(text) : null;
    if (cells && cells.length > 1 && !cells.some((cell) => /^[\d.,]+$/.test(cell))) this.innerWidth = cells.length;
    if (this.over || cells?.length === this.innerWidth || !this.startsLikeRow(text)) return;
    const row = { text, line: this.context.collector.line };
    if (hasOpenQuote(text) && parseRow(text, this.delimiter) === null) this.open = row;
    else this.queue(row);
  }

  end(unended: boolean): void {
    this.flush();
    if (this.open) {
      this.context.collector.line = this.open.line;
      throw cutOff();
    }
    if (unended && this.lastRowLine === this.context.collector.line && this.lastRowLostItsEnd()) throw cutOff();
    this.reader.end?.();
  }

  /** A spreadsheet's rows are equally wide, so a narrower last one is not whole. */
  private lastRowLostItsEnd(): boolean {
    if (this.fullyQuoted || this.tool !== "ncu") return false;
    const [before = 0, last = 0] = [this.rowBefore, this.lastRow].map((row) => parseRow(row, this.delimiter)?.length);
    return last < before && last <= this.reader.leastCells;
  }

  private startsLikeRow(text: string): boolean {
    const end = text.indexOf(this.delimiter);
    const first = (end < 0 ? text : text.slice(0, end)).trim();
    // A lone number is program output, unless it is the quoted start of a row.
    if (end < 0 && !first.startsWith('"')) return false;
    if (this.reader.firstCell.test(first.replace(/^"|"$/g, "").trim())) return end >= 0 || /^"\d*"?$/.test(first);
    return text.split(this.delimiter).length >= Math.max(this.reader.leastCells, 8);
  }

  private continueRow(open: { text: string; line: number }, line: string): void {
    open.text += `\n${line}`;
    if (open.text.length > LIMITS.lineLength || /^"\d+","/.test(line)) this.end(false);
    if (!hasOpenQuote(line)) return;
    this.open = null;
    this.queue(open);
  }

  private queue(row: { text: string; line: number }): void {
    // Each call of csv-parse has a high fixed cost.
    if (this.batchSize > BATCH_CHARACTERS) this.flush();
    this.batch.push(row);
    this.batchSize += row.text.length;
  }

  private flush(): void {
    const { batch, context } = this;
    const current = context.collector.line;
    this.batch = [];
    this.batchSize = 0;
    const together = parseRows(batch.map(({ text }) => text).join("\n"), this.delimiter);
    batch.forEach(({ text, line }, at) => {
      context.collector.line = line;
      const cells = together?.length === batch.length ? together[at] : parseRow(text, this.delimiter);
      if (!cells) throw new InputError("this row's quotes do not pair up, so it is damaged or cut off");
      this.deliver(cells, text);
    });
    context.collector.line = current;
  }

  private deliver(cells: string[], text: string): void {
    if (cells.length < this.reader.leastCells) {
      // Where every row is quoted, an unquoted line is the program's own output.
      const isOutput =
        (this.fullyQuoted && !text.startsWith('"')) || !this.reader.firstCell.test(cells[0]?.trim() ?? "");
      if (isOutput || /^[\s,;|]*$/.test(text)) return;
      throw cutOff();
    }
    if (cells.every((cell) => cell.trim() === "")) return;
    this.accept(cells, text);
  }

  private accept(cells: string[], text: string): void {
    this.innerWidth = 0;
    this.rowBefore = this.lastRow;
    this.lastRow = text;
    this.lastRowLine = this.context.collector.line;
    this.reader.row(cells);
  }
}
