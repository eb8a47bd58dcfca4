import { CsvError, parse } from "csv-parse/sync";

export const DELIMITERS = [",", ";", "\t", "|"];

/** How a table's cells are written. */
export interface Dialect {
  delimiter: string;
  /** The header is in ncu's own style: commas, and every cell in quotes. */
  quoted: boolean;
}

/** A table in Markdown, or from `nsys --format table`, has bars round each row and rules between rows. */
export function unframed(line: string, delimiter: string): string {
  const text = delimiter === "|" ? line.trim() : "";
  if (!/^[|+]/.test(text)) return line;
  return /^[|+:=\s-]*$/.test(text) ? "" : text.replace(/^\||\|$/g, "");
}

/** Null when the text is not CSV. */
export function parseRows(text: string, delimiter: string): string[][] | null {
  try {
    return parse(text, {
      delimiter,
      record_delimiter: "\n",
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
    });
  } catch (error) {
    if (error instanceof CsvError) return null;
    throw error;
  }
}

export function parseRow(line: string, delimiter: string): string[] | null {
  const rows = parseRows(line, delimiter);
  return rows?.length === 1 ? (rows[0] ?? null) : null;
}
