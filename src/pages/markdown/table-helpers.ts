import type { HelperDelegate, HelperOptions } from "handlebars";
import { remember } from "../../support/collections.js";

interface Column {
  right: boolean;
  cells: string[];
}

interface Grid {
  columns: Map<string, Column>;
  row: number;
}

export function oneLine(text: string): string {
  return text
    .replace(/ [ \n]+|\n[ \n]*/g, " ")
    .replace(/ (?=[.,;:)](?: |$))/g, "")
    .replace(/(?<=\() /g, "")
    .trim();
}

function markdownTable({ columns }: Grid, rows: number): string {
  const filled = [...columns].filter(([, { cells }]) => cells.some(Boolean));
  if (filled.length < 2) return "";
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  // No padding: a longer name in one row would change every row in the diff.
  const body = Array.from({ length: rows }, (_, row) => line(filled.map(([, { cells }]) => cells[row] || "–")));
  return `\n${[line(filled.map(([title]) => title)), line(filled.map(([, { right }]) => (right ? "--:" : "---"))), ...body].join("\n")}\n\n`;
}

/** `{{#table rows}}{{#column "Title" right=true}}…{{/column}}{{/table}}`. Columns with no data are dropped. */
export function tableHelpers(escapeTitle: (title: unknown) => string): Record<string, HelperDelegate> {
  return {
    table(rows: unknown[] | undefined, options: HelperOptions): string {
      const grid: Grid = { columns: new Map(), row: 0 };
      for (const row of rows ?? []) {
        options.fn(row, { data: { ...options.data, grid } });
        grid.row++;
      }
      return markdownTable(grid, grid.row);
    },
    column(this: unknown, title: unknown, options: HelperOptions): string {
      const { columns, row } = options.data.grid as Grid;
      const column = remember(columns, escapeTitle(title), () => ({ right: Boolean(options.hash.right), cells: [] }));
      column.cells[row] = oneLine(options.fn(this));
      return "";
    },
  };
}
