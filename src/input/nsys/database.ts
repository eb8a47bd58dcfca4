import { statSync } from "node:fs";
import { createRequire } from "node:module";
import type { Database } from "node-sqlite3-wasm";
import { fileBytes } from "../text/bytes.js";

const [PAGE_SIZE, PAGES, HEADER_BYTES] = [16, 28, 100];

export type Row = Record<string, number | null>;

/** An nsys export. A table exists only if it has rows, and its columns differ from version to version. */
export class Export {
  private readonly database: Database;
  /** The file is shorter than its header says, or some table could not be read to its end. */
  isDamaged: boolean;

  constructor(path: string) {
    const [start = Buffer.alloc(0)] = fileBytes(path);
    const header = Buffer.concat([start], HEADER_BYTES);
    this.isDamaged =
      statSync(path).size < Math.max(header.readUInt16BE(PAGE_SIZE) * header.readUInt32BE(PAGES), HEADER_BYTES);
    // The library finds its WebAssembly beside its own file, so it cannot be bundled.
    const sqlite: typeof import("node-sqlite3-wasm") = createRequire(import.meta.url)("node-sqlite3-wasm");
    this.database = new sqlite.Database(path, { readOnly: true });
    // Without this, SQLite refuses a file that is shorter than its header says.
    this.database.exec("PRAGMA writable_schema = ON");
  }

  /** Empty for a table that is not there. */
  columns(table: string): string[] {
    try {
      return this.database.all(`PRAGMA table_info(${table})`).map(({ name }) => String(name));
    } catch {
      this.isDamaged = true;
      return [];
    }
  }

  /** `wanted` holds a column, or `name=expression` whose first word is one. What the table lacks is null. */
  *rows<T = Row>(table: string, wanted: string[], condition = "TRUE"): Generator<T> {
    const columns = this.columns(table);
    if (columns.length === 0) return;
    const selected = wanted.map((entry) => {
      const [name, expression = entry] = entry.split("=");
      return `${columns.includes(expression.split(" ")[0] ?? "") ? expression : "NULL"} AS "${name}"`;
    });
    const statement = this.database.prepare(`SELECT ${selected.join()} FROM ${table} WHERE ${condition}`);
    try {
      yield* statement.iterate() as Iterable<T>;
    } catch {
      this.isDamaged = true;
    }
    try {
      statement.finalize();
    } catch {
      // It reports the failed read once more.
    }
  }

  /** Without reading the rows, which an export numbers from 1. */
  count(table: string): number {
    try {
      return Number(this.database.get(`SELECT max(rowid) AS last FROM ${table}`)?.last);
    } catch {
      // It is not there, or its end is cut off.
      return 0;
    }
  }

  close(): void {
    this.database.close();
  }
}
