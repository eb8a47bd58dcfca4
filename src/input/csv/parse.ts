import { CsvError, parse } from "csv-parse/sync";

export const DELIMITERS = [",", ";", "\t", "|"];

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
