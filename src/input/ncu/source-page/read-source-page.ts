import { whoseFile } from "../../../identity/whose-file.js";
import { type KernelCode, lineKey, type SourceLine, type SourcePage } from "../../../model/code.js";
import { distinct, groupBy, remember } from "../../../support/collections.js";
import { asInputError, InputError } from "../../../support/errors.js";
import { detached } from "../../../support/text.js";
import { parseRow } from "../../csv/parse.js";
import type { Bytes } from "../../text/bytes.js";
import { eachLine } from "../../text/lines.js";
import { ANY_HEADER, EXPORT_SOURCE, HEADER } from "./columns.js";
import { type InstructionRow, packedCode } from "./packed-code.js";
import { RowLayout } from "./row-layout.js";

const TITLE = /^\W*(File Path|Function Name|Kernel Name) *"? *[,;\t|] *"?(.*?)"?[,;\t| "]*$/i;
/** Launches of one function whose instruction counts are this close did the same work, and one stands for all. */
const SAME_WORK = 0.02;
const MOST_INSTRUCTIONS = 2_000_000;

/** One launch of one function, while its blocks arrive: one for each file that has lines of it. */
interface Listing {
  name: string;
  paths: Set<string>;
  executed: number;
  /** By address, since an inlined instruction stands under several lines. */
  rows: Map<string, InstructionRow & { header: string }>;
}

/** The compiler names the caller of only some of a header line's instructions. A caller that they all share has the rest too. */
function withCallers(rows: Listing["rows"]): InstructionRow[] {
  const inlined = [...rows.values()].filter(({ header }) => header !== "");
  for (const same of groupBy(inlined, ({ header }) => header).values()) {
    const named = same.filter(({ lines }) => lines.length > 0);
    const common = (named[0]?.lines ?? []).filter((caller) =>
      named.every(({ lines }) => lines.some((line) => lineKey(line) === lineKey(caller))),
    );
    for (const row of same) if (row.lines.length === 0) row.lines = common;
  }
  return [...rows.values()];
}

/**
 * Streams the page. Only a launch unlike those before it is kept, so memory follows the code, not the launches.
 * `root` is the project's folder, on the machine that compiled it.
 */
export async function readSourcePage(name: string, bytes: Bytes, root?: string): Promise<SourcePage> {
  const functions = new Map<string, KernelCode>();
  const layouts = new Map<string, RowLayout>();
  let [path, isOwn, instructions] = ["", false, 0];
  let [brokenLine, hasHeader] = ["", false];
  let listing: Listing | undefined;
  let layout: RowLayout | undefined;
  /** The user's line that the next instructions stand under, as the list that most of them share. */
  let lines: SourceLine[] = [];
  /** Or else the header's line. */
  let header = "";

  function endListing(): void {
    if (!listing?.executed) return;
    const { name: kernel, executed, rows } = listing;
    remember(functions, `${kernel} ${rows.size} ${Math.round(Math.log(executed) / SAME_WORK)}`, () => {
      instructions += rows.size;
      if (instructions > MOST_INSTRUCTIONS)
        throw new InputError(
          `over the limit of ${MOST_INSTRUCTIONS} instructions; export fewer kernels with --kernel-name`,
        );
      return packedCode(detached(kernel), executed, withCallers(rows));
    });
  }

  function takeTitle(kind: string, value: string): void {
    [layout, lines, header] = [undefined, [], ""];
    if (/^file/i.test(kind)) [path, isOwn] = [detached(value), value !== "" && whoseFile(value, root) === "unknown"];
    else startListing(value);
  }

  function startListing(value: string): void {
    if (listing?.name !== value || listing.paths.has(path)) {
      endListing();
      listing = { name: value, paths: new Set(), executed: 0, rows: new Map() };
    }
    listing.paths.add(path);
  }

  function takeOther(row: string): void {
    hasHeader ||= ANY_HEADER.test(row);
    const [, kind, value = ""] = TITLE.exec(row) ?? [];
    const delimiter = HEADER.exec(row)?.[1];
    if (kind) takeTitle(kind, value);
    else if (delimiter) layout = remember(layouts, row, () => new RowLayout(parseRow(row, delimiter) ?? [], delimiter));
    else if (layout) takeNameOrLine(row, layout);
  }

  function takeNameOrLine(row: string, columns: RowLayout): void {
    const [named, found] = [columns.functionIn(row), columns.sourceLine(row)];
    if (named) startListing(named);
    else if (found) {
      lines = isOwn && found.line > 0 ? [{ path, ...found }] : [];
      header = !isOwn && found.line > 0 ? lineKey({ path, line: found.line }) : "";
    }
  }

  function take(piece: string): void {
    const row = brokenLine + piece;
    brokenLine = brokenLine === "" && layout?.isBrokenLine(row) ? row : "";
    if (brokenLine !== "") return;
    const seen = layout?.glance(row);
    if (!seen || !layout) {
      if (!row.startsWith('"","",')) takeOther(row);
      return;
    }
    listing ??= { name: "", paths: new Set(), executed: 0, rows: new Map() };
    const earlier = listing.rows.get(seen.address);
    if (earlier) {
      earlier.lines = distinct([...earlier.lines, ...lines]);
      earlier.header ||= header;
    } else {
      listing.rows.set(seen.address, { row, layout, lines, header });
      listing.executed += seen.executed;
    }
  }

  try {
    const rest = await eachLine(bytes, take);
    take(rest);
    if (rest.trim() !== "") layout?.requireWhole(rest);
    endListing();
    if (layouts.size === 0 && hasHeader)
      throw new InputError(`it has no table of instructions. Export it with: ${EXPORT_SOURCE}`);
  } catch (error) {
    return { file: name, form: "source", functions: [], unusable: asInputError(error, name).reason };
  }
  return { file: name, form: "source", functions: [...functions.values()] };
}
