import { Header } from "../csv/header.js";
import type { Context, Table } from "../form.js";
import { gpuTrace } from "../gpu-trace.js";
import { textRows } from "../text-rows.js";
import { nvprofSummary } from "./summary.js";

const TIME = String.raw`([\d.e+]+[num]?s)\s+`;
const SHAPE = String.raw`\((\d+) (\d+) (\d+)\)\s+`;
const DASHES = String.raw`(?:-\s+)*`;
const SIZE = String.raw`([\d.]+[KM]?B)\s+`;

/** Each table as the terminal shows it, with the headings that its cells have in CSV. */
const TABLES = [
  {
    header: /^\s*Type\s+Time\(%\)\s+Time\s+Calls\s+Avg\s+Min\s+Max\s+Name\s*$/,
    headings: "Type,Time,Calls,Avg,Min,Max,Name",
    row: String.raw`^\s*(?:([A-Za-z][A-Za-z ()]{0,20}):\s*)?[\d.]+%\s+${TIME}(\d+)\s+${TIME.repeat(3)}(.*)$`,
    rowStart: /^[A-Za-z ():]{0,40}[\d.]+%\s+\d/,
    form: nvprofSummary,
    csvCommand: "nvprof --csv",
  },
  {
    header: /^\s*Time\(%\)\s+Time\s+Calls\s+Avg\s+Min\s+Max\s+Name\s*$/,
    headings: "Time,Calls,Avg,Min,Max,Name",
    row: String.raw`^\s*[\d.]+%?\s+${TIME}(\d+)\s+${TIME.repeat(3)}(.*)$`,
    rowStart: /^\s*[\d.]+%\s+\d/,
    form: nvprofSummary,
    csvCommand: "nvprof --csv",
  },
  {
    header: /^\s*Start\s+Duration\s+Grid Size\s+Block Size\s+Regs\*\s+SSMem\*\s+DSMem\*\s.*\sName\s*$/,
    headings:
      "Start,Duration,Grid X,Grid Y,Grid Z,Block X,Block Y,Block Z,Registers Per Thread,Static SMem,Dynamic SMem,Device,Stream,Name",
    row: String.raw`^\s*${TIME}${TIME}${SHAPE}${SHAPE}(\d+)\s+${SIZE}${SIZE}${DASHES}([^\s-].{0,40}?)\s+\d+\s+(\d+)\s+${DASHES}([^\d\s-].*)$`,
    // Copies have dashes for a launch shape.
    rowStart: /^\s*[\d.e+]+[num]?s\s+\S+\s+\(/,
    form: gpuTrace,
    csvCommand: "nvprof --print-gpu-trace --csv",
  },
];

export function nvprofText(line: string, context: Context): Table | null {
  const table = TABLES.find(({ header }) => header.test(line));
  const reader = table?.form(new Header(table.headings.split(",")), context, { delimiter: ",", quoted: false });
  if (!table || !reader) return null;
  const row = new RegExp(table.row);
  const cellsOf = (text: string): string[] | null => {
    const cells = row.exec(text)?.slice(1);
    return cells?.map((cell = "") => cell) ?? null;
  };
  return textRows(reader, { ...table, cellsOf }, context);
}
