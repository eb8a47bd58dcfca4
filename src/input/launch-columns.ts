import type { Identity } from "../model/launch.js";
import { InputError } from "../support/errors.js";
import { clip, memoised } from "../support/text.js";
import type { Header } from "./csv/header.js";
import type { ProfilerLog } from "./log.js";
import { tooManyCells } from "./refusal.js";
import { eitherReading, readCount, readNumber } from "./text/numbers.js";

export const NAME_LABELS = [
  "Kernel Name",
  // The GUI shortens the plain one.
  "Original Demangled Name",
  "Demangled Name",
  "Function Name",
  "Mangled Name",
  "Name",
  "method",
  "Operation",
];

/** `(8, 5, 3)` from ncu, `1,024,    2,    1` from the GUI, `128  1  1` from nsys, or a bare product. */
export function readDimensions(text: string): number[] | null {
  const bare = text.replace(/[()]/g, "").trim();
  for (const separator of [/[,;]\s+/, /[,;]/, /\s+/]) {
    const parts = bare.split(separator);
    if (parts.length !== 3) continue;
    const sizes = parts.map((part) => (/^\d+$/.test(part) ? Number(part) : (readCount(part) ?? Number.NaN)));
    if (sizes.every((size) => size >= 0 && size < 2 ** 32)) return sizes;
  }
  const product = readCount(bare);
  return product === undefined || product < 0 ? null : [product];
}

/** A spreadsheet turns `9.0` into `9`, `9,0` or `9.00E+00`. */
export function readCapability(text: string): string {
  const value = eitherReading(readNumber(text));
  return value !== undefined && /^\d{1,2}(?:\.\d)?$/.test(String(value)) ? value.toFixed(1) : "";
}

export function launchId(text: string): number {
  const id = /^\d{1,15}$/.test(text) ? Number(text) : readCount(text);
  if (id === undefined) throw new InputError(`"${clip(text, 40)}" is not a launch ID, so this row is damaged`);
  return id;
}

/** Each range reads `"domain:name:...six more fields"`, outermost first; a name may hold colons, as may the last field. */
function readRanges(text: string): string {
  const ranges = text.match(/"[^"]*"/g) ?? [];
  return ranges
    .map((range) =>
      range
        .slice(1, -1)
        .replace(/:(?:REGISTERED|ASCII|UNICODE):.*/, "::")
        .split(":")
        .slice(range.match(/^"\d+:/) ? 2 : 1, -6)
        .join(":"),
    )
    .join(" > ");
}

/** `(256`, from a shape that was split at its commas. */
function isSplitShape(text: string): boolean {
  return text.startsWith("(") !== text.endsWith(")");
}

const GARBLED_SUMMARY =
  ". ncu garbles the CSV of --print-summary with --page raw or --print-details all, so export it without --print-summary.";

const gpuName = memoised((text) => text.replace(/\s+/g, " "));

interface IdentityReader {
  /** The columns it looks at. */
  columns: number[];
  nameColumn: number;
  read(cells: string[]): Identity;
}

export function identityReader(header: Header, log: ProfilerLog): IdentityReader {
  const axes = (...stems: string[]): number[] =>
    [..."XYZ"].map((axis) => header.find(...stems.map((stem) => stem + axis)));
  const at = {
    name: header.find(...NAME_LABELS),
    grid: header.find("Grid Size", "GridXYZ"),
    block: header.find("Block Size", "BlockXYZ"),
    cc: header.find("CC"),
    gpu: header.find("device__attribute_display_name", "Device Name"),
    device: header.find("Device", "DevId"),
    process: header.find("Process ID", "Process", "PID"),
    program: header.find("Process Name"),
    host: header.find("Host Name"),
    stream: header.find("Stream", "Strm"),
    pushPop: header.containing("Push/Pop_Range"),
    startStop: header.containing("Start/Stop_Range"),
    count: header.find("Invocations", "Instances", "Calls", "Kern Inst", ...(header.has("KAvg") ? ["Count"] : [])),
    range: header.find("NVTX Range"),
  };
  const gridAxes = axes("Grid", "Grd", "gridsize", "launch__grid_dim_");
  const blockAxes = axes("Block", "Blk", "threadblocksize", "launch__block_dim_");
  const [dimensions, capability, ranges] = [memoised(readDimensions), memoised(readCapability), memoised(readRanges)];
  const addProgram = memoised((program) => log.addProgram(program) ?? true);
  const addHost = memoised((host) => log.addHost(host) ?? true);

  function read(cells: string[]): Identity {
    const cell = (column: number): string => (column < 0 ? "" : (cells[column]?.trim() ?? ""));
    const shape = (column: number, columns: number[]): number[] | null =>
      column >= 0
        ? dimensions(cell(column))
        : dimensions(columns.map((axis, n) => cell(axis) || (n > 0 ? "1" : "?")).join(", "));
    const count = at.count < 0 ? 1 : readCount(cell(at.count));
    if (count === undefined || count < 1)
      throw new InputError(
        `"${clip(cell(at.count), 40)}" is not a launch count${header.has("Invocations") ? GARBLED_SUMMARY : ""}`,
      );
    if (cell(at.name) === "") throw new InputError("this row has no kernel name");
    if (isSplitShape(cell(at.grid)) || isSplitShape(cell(at.block))) throw tooManyCells();
    addHost(cell(at.host));
    addProgram(cell(at.program));
    return {
      name: cell(at.name),
      grid: shape(at.grid, gridAxes),
      block: shape(at.block, blockAxes),
      cc: capability(cell(at.cc)),
      gpu: gpuName(cell(at.gpu)),
      device: cell(at.device),
      process: cell(at.process),
      stream: cell(at.stream),
      range: ranges(cell(at.pushPop)) || ranges(cell(at.startStop)) || cell(at.range).replace(/^:/, ""),
      count,
    };
  }

  const columns = [...Object.values(at), ...(at.grid < 0 ? gridAxes : []), ...(at.block < 0 ? blockAxes : [])];
  return { columns: columns.filter((column) => column >= 0), nameColumn: at.name, read };
}
