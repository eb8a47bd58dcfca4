import { createRequire } from "node:module";
import type { Database } from "node-sqlite3-wasm";
import { InputError } from "../../support/errors.js";

export type Row = Record<string, number | null>;

/** An nsys export. A table exists only if it has rows, and its columns differ from version to version. */
export class Export {
  private readonly database: Database;
  /** Some table could not be read to its end. */
  isDamaged = false;

  constructor(path: string) {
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
      throw new InputError(
        "this SQLite file is damaged or cut short. Export it again: nsys export --type sqlite REPORT",
      );
    }
  }

  /** `wanted` holds a column, or `name=expression` whose first word is one. What the table lacks is null. */
  *rows<T = Row>(table: string, wanted: string[]): Generator<T> {
    const columns = this.columns(table);
    if (columns.length === 0) return;
    const selected = wanted.map((entry) => {
      const [name, expression = entry] = entry.split("=");
      return `${columns.includes(expression.split(" ")[0] ?? "") ? expression : "NULL"} AS "${name}"`;
    });
    const statement = this.database.prepare(`SELECT ${selected.join()} FROM ${table}`);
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

  close(): void {
    this.database.close();
  }
}
