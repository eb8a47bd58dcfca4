import { InputError } from "../support/errors.js";
import type { Context, RowReader, Table } from "./form.js";
import { CUT_SHORT, openBrackets } from "./kernel-name.js";
import { rejoined } from "./text/pasted.js";

/** How the rows of a table that is lined up with spaces read. Its last column is the kernel's name. */
export interface Layout {
  /** Null for a line that does not fit the header. */
  cellsOf(line: string): string[] | null;
  /** A line that starts like this must fit. */
  rowStart: RegExp;
  /** The command that prints the same table as CSV. */
  csvCommand: string;
}

/** Whether a line that is no row holds the rest of the name above it, rather than a remark. */
function continuesName(name: string, line: string): boolean {
  if (CUT_SHORT.test(name) || line.trim() === "...") return false;
  if (name === "" || openBrackets(name) > 0) return true;
  // Its parameters, or a trace's launch number.
  if (/[(<]/.test(name)) return /^\s*(?:\(|\[\d+\])/.test(line);
  return /^[\w:]*[(<].*[)>\]…]\s*$|^(?=.*[_\d])\w+\s*$/.test(line);
}

/** Reads a table as the terminal shows it, where a long name may run on to the next lines. */
export function textRows(reader: RowReader, layout: Layout, { collector }: Context): Table {
  let pending: { cells: string[]; name: string; line: number } | null = null;
  let over = false;
  let inProse = false;

  function flush(): void {
    if (!pending) return;
    const [name, current] = [pending.name.trim(), collector.line];
    const marked = openBrackets(name) > 0 && !CUT_SHORT.test(name) ? `${name}…` : name;
    collector.line = pending.line;
    reader.row([...pending.cells.slice(0, -1), marked]);
    collector.line = current;
    pending = null;
  }

  function take(line: string): void {
    over ||= reader.lastLine?.test(line) ?? false;
    const cells = over ? null : layout.cellsOf(line);
    if (over || cells || /^[\s+=-]*$/.test(line)) {
      flush();
      if (cells) pending = { cells, name: cells.at(-1) ?? "", line: collector.line };
      inProse &&= !cells;
    } else if (!inProse && layout.rowStart.test(line)) {
      throw new InputError(
        `this row does not fit the table's header, so it is wrapped, cut off or edited. Use: ${layout.csvCommand}`,
      );
    } else if (pending && continuesName(pending.name.trim(), line)) pending.name = rejoined(pending.name, line);
    else {
      flush();
      inProse = true;
    }
  }

  function end(): void {
    flush();
    reader.end?.();
  }

  return { form: reader.form, tool: reader.tool, view: reader.view, take, end };
}
