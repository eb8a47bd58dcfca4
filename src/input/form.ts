import type { Tool } from "../model/launch.js";
import type { Collector } from "./collector.js";
import type { Prefilter } from "./csv/fast-path.js";
import type { Header } from "./csv/header.js";
import type { Dialect } from "./csv/parse.js";
import type { ProfilerLog } from "./log.js";

export interface Context {
  collector: Collector;
  log: ProfilerLog;
}

/** Reads the lines of one table. */
export interface Table {
  form: string;
  tool: Tool;
  /** Set where a tool prints the same launches in several tables: only tables of one view add up. */
  view?: string | undefined;
  /** A short cut for lines that are plainly rows of this table. */
  takePlain?(line: string): boolean;
  take(line: string): void;
  /** `unended` says that the file stops without a line ending. */
  end(unended: boolean): void;
}

/** Reads the cells of one CSV table. */
export interface RowReader extends Pick<Table, "form" | "tool" | "view"> {
  /** A row with fewer cells is cut off, or is not a row. */
  leastCells: number;
  /** Tells a row from program output by its first cell. */
  firstCell: RegExp;
  prefilter?: Prefilter;
  /** A line that ends the table. */
  lastLine?: RegExp;
  /** Turns a line into CSV, for tables that are nearly that. */
  rewrite?(line: string): string;
  row(cells: string[]): void;
  end?(): void;
}

/** A CSV form answers with a reader when the header is its own. */
export type CsvForm = (header: Header, context: Context, dialect: Dialect) => RowReader | null;
