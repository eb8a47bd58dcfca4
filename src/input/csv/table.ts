import type { Tool } from "../../model/launch.js";
import { InputError } from "../../support/errors.js";
import type { Context, RowReader, Table } from "../form.js";
import { LIMITS } from "../limits.js";
import { parseRow, parseRows } from "./parse.js";

const BATCH_CHARACTERS = 200_000;

export function cutOff(): InputError {
  return new InputError("the file is cut off in the middle of this row. Copy it again, or repeat the capture.");
}

function hasOpenQuote(line: string): boolean {
  return line.includes('"') && line.split('"').length % 2 === 0;
}

/** Picks a table's rows out of the lines around them and hands their cells to a form. */
export class CsvTable implements Table {
  readonly form: string;
  readonly tool: Tool;
  private batch: { text: string; line: number }[] = [];
  private batchSize = 0;
  /** A row whose quoted cell runs on to the next line. */
  private open: { text: string; line: number } | null = null;
  private lastWidths = [0, 0];
  private over = false;

  constructor(
    private readonly reader: RowReader,
    private readonly delimiter: string,
    private readonly context: Context,
    /** The header is in ncu's own style: commas, and every cell in quotes. */
    private readonly fullyQuoted: boolean,
  ) {
    this.form = reader.form;
    this.tool = reader.tool;
  }

  takePlain(line: string): boolean {
    if (this.open) {
      this.continueRow(this.open, line);
      return true;
    }
    // A row starts with a number; a letter there may be the next table's header.
    const cells = this.fullyQuoted && line.charCodeAt(1) <= 57 ? this.reader.prefilter?.(line) : null;
    if (!cells) return false;
    if (this.batch.length > 0) this.flush();
    this.reader.row(cells);
    return true;
  }

  take(line: string): void {
    this.over ||= this.reader.lastLine?.test(line) ?? false;
    const text = this.reader.rewrite?.(line) ?? line;
    if (this.over || !this.startsLikeRow(text)) return;
    const row = { text, line: this.context.collector.line };
    if (hasOpenQuote(text) && parseRow(text, this.delimiter) === null) this.open = row;
    else this.queue(row);
  }

  end(unended: boolean): void {
    const lastRowEndsFile = unended && this.batch.at(-1)?.line === this.context.collector.line;
    this.flush();
    if (this.open) {
      this.context.collector.line = this.open.line;
      throw cutOff();
    }
    // A spreadsheet's rows are equally wide, so a narrower last one has lost its end.
    const [before = 0, last = 0] = this.lastWidths;
    if (
      lastRowEndsFile &&
      !this.fullyQuoted &&
      last < before &&
      this.tool === "ncu" &&
      last <= this.reader.leastCells
    ) {
      throw cutOff();
    }
    this.reader.end?.();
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
    // Each call of csv-parse has a high fixed cost. The newest row stays queued, for `end` to check.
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
    this.lastWidths = [this.lastWidths[1] ?? 0, cells.length];
    this.reader.row(cells);
  }
}
