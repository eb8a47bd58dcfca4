import type { Tool } from "../../model/launch.js";
import { remember } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { detached, interned, standsAt } from "../../support/text.js";
import type { Column } from "../catalog.js";
import type { Draft } from "../collector.js";
import type { Context, Table } from "../form.js";
import { readCapability } from "../launch-columns.js";
import { cutOff, USE_THE_ORIGINAL } from "../refusal.js";
import { addRange } from "./details.js";
import type { KernelLine, LooseLines } from "./kernel-line.js";
import { addRule, type RuleResult, readEstimate } from "./rule-text.js";
import { cutByRuler, cutByWords, isKnownRow, type Ruler, readRuler } from "./text-table.js";

const PROCESS = /^\s*\[(\d+)\] (.{0,500})@(\S{1,300})\s*$/;
// An indented line cannot start another kind of table, unless it is nsys's or nvprof's, or a notebook's.
const PLAINLY_OURS = /^$|^ {2,}(?! |"|Type +Time|Time ?\(|Start |\d+: )/;
const KERNEL_LINE = /\) ?x ?\(|, Context \d/;
const DEVICE = /^Device (\d+), CC ([\d.]+)$/;
const HEADINGS = /^\s*Metric Name\s+Metric Unit\s+(?:Metric Value|(Minimum)\s)/;
const RULE_START = /^(?:OPT|INF|WRN|ERR) +(.*)$/;
const SPEEDUP = /^Est\. (Local )?Speedup: ([\d.,]+)%/;
const NVTX_RANGE = /^<\d+,(.*)>$/;
// The figures that we take from a rule stand in its first sentences.
const RULE_CHARACTERS = 400;
const MOST_KNOWN_ROWS = 20_000;
const UNNAMED: KernelLine = {
  name: "unnamed_kernel",
  grid: null,
  block: null,
  cc: "",
  device: "",
  stream: "",
  count: 1,
  isSummary: false,
  isWhole: true,
};

/** A row up to its value. Launches list their metrics in one order, so `next` usually comes next. */
interface KnownRow {
  text: string;
  label: string;
  column: Column | null;
  next: KnownRow | null;
}

/** Inside another table, a line that only looks like a section's title is the program's own output. */
export function startsTextPage(line: string, inTable: boolean): boolean {
  const isOurs = PROCESS.test(line) || HEADINGS.test(line) || /, Context \d+, Stream \d+(?:,[\w ,.]*)?\s*$/.test(line);
  return isOurs || (!inTable && /^\s*Section: [A-Z]/.test(line));
}

/** ncu's plain-text pages and their summaries. A ruler of dashes gives each table's columns. */
export class TextPage implements Table {
  form = "text";
  readonly tool: Tool = "ncu";
  private place = { process: "", device: "", cc: "" };
  private draft: Draft | null = null;
  private section = "";
  private rule: RuleResult | null = null;
  private ruler: Ruler | null = null;
  /** How many values a row of this table has; 0 outside a table. */
  private values = 0;
  private rows = 0;
  private hadRows = false;
  private lastRow: "aligned" | "short" | "loose" = "aligned";
  /** Where this launch's figures began. If that comes again, another launch has begun unseen. */
  private firstRow: { section: string; label: string } | null = null;
  private readonly knownRows = new Map<string, KnownRow>();
  private previous: KnownRow = { text: "", label: "", column: null, next: null };

  constructor(
    private readonly context: Context,
    private readonly loose: LooseLines,
  ) {}

  takePlain(line: string): boolean {
    if (this.takeExpectedRow(line)) return true;
    if (!PLAINLY_OURS.test(line)) return false;
    this.take(line);
    return true;
  }

  take(line: string): void {
    const text = line.trim();
    if (this.rule && this.continuesRule(line, text)) {
      if (this.rule.text.length < RULE_CHARACTERS) this.rule.text += ` ${text}`;
      return;
    }
    this.endRule();
    const ruler = line === this.ruler?.line ? this.ruler : text[0] === "-" ? readRuler(line) : null;
    if (ruler) this.takeRuler(ruler);
    else if (text === "") this.values = this.rows > 0 && this.section === "" ? 0 : this.values;
    else if (this.takeHeading(text)) return;
    else if (this.values === 0 || KERNEL_LINE.test(text)) this.takeLoose(line, text);
    // Where the table is indented, other lines are the program's own output.
    else if (!this.ruler?.indent || /^\s/.test(line) || /^[\d.,]+$/.test(text)) this.takeRow(line, text);
  }

  end(unended: boolean): void {
    if (unended && this.values > 0 && this.lastRow === "short") throw cutOff();
    // The details page closes each table with a ruler; the raw page has no sections and does not.
    if (this.rows > 0 && this.values > 0 && this.section !== "") this.context.log.note({ id: "open-table" });
    this.beginLaunchIfNamed();
    if (this.draft && !this.hadRows) {
      throw new InputError(`this text names kernels, but no metric's row could be read. ${USE_THE_ORIGINAL}`);
    }
    this.endLaunch();
  }

  private continuesRule(line: string, text: string): boolean {
    if (text === "" || /^(?:----|Section: |(?:OPT|INF|WRN|ERR) )/.test(text)) return false;
    return /^ {8}/.test(line) || (!this.ruler?.indent && !KERNEL_LINE.test(text));
  }

  private takeLoose(line: string, text: string): void {
    // People trim an excerpt down to the rows that they care about.
    const isRow = isKnownRow(text);
    if (isRow || this.loose.wouldLoseKernel(line)) this.beginLaunchIfNamed();
    this.values = Number(isRow);
    this.rows = 0;
    if (isRow) this.takeRow(line, text);
    else this.loose.add(line);
  }

  private takeRuler(ruler: Ruler): void {
    const closes = this.values > 0 && this.rows > 0;
    const values = ruler.starts.length - 2;
    this.values = closes || (values !== 1 && values !== 3) ? 0 : values;
    this.ruler = ruler;
    this.rows = 0;
    this.lastRow = "aligned";
    this.beginLaunchIfNamed();
  }

  private takeHeading(text: string): boolean {
    const headings = text[0] === "M" ? HEADINGS.exec(text) : null;
    if (headings) {
      this.beginLaunchIfNamed();
      this.values = headings[1] ? 3 : 1;
      this.rows = 0;
      return true;
    }
    if (text.startsWith("Section: ")) {
      this.beginLaunchIfNamed();
      this.section = interned(text.slice("Section: ".length));
    } else if (!this.takeRuleStart(text) && !this.takePlace(text) && !this.context.log.takeUntagged(text)) return false;
    this.values = 0;
    return true;
  }

  /** Takes a line that says where launches ran: their process, device or NVTX range. */
  private takePlace(text: string): boolean {
    // The end of a wrapped kernel line can look like a summary's heading for a device.
    const [process, device] = [PROCESS.exec(text), this.loose.holdKernelLine ? null : DEVICE.exec(text)];
    const range = this.values === 0 ? NVTX_RANGE.exec(text) : null;
    if (process || device || range) this.beginLaunchIfNamed();
    if (device) this.endLaunch();
    if (process) {
      this.place.process = process[1] ?? "";
      this.context.log.addProgram(process[2] ?? "");
      this.context.log.addHost(process[3] ?? "");
    } else if (device) this.place = { ...this.place, device: device[1] ?? "", cc: readCapability(device[2] ?? "") };
    else if (range && this.draft) this.draft.identity.range += `${this.draft.identity.range && " > "}${range[1]}`;
    return Boolean(process ?? device ?? range);
  }

  private beginLaunchIfNamed(): void {
    const line = this.loose.takeKernelLine();
    if (line) this.beginLaunch(line);
  }

  private beginLaunch({ name, grid, block, cc, device, stream, count, isSummary }: KernelLine): Draft {
    const { place } = this;
    if (isSummary) this.form = "text-summary";
    this.endLaunch();
    this.firstRow = null;
    this.draft = this.context.collector.begin({
      name,
      grid,
      block,
      cc: cc || place.cc,
      gpu: "",
      device: device || place.device,
      process: place.process,
      stream,
      range: "",
      count,
    });
    return this.draft;
  }

  private endLaunch(): void {
    this.endRule();
    if (this.draft) this.context.collector.end(this.draft);
    this.draft = null;
  }

  private takeRuleStart(line: string): boolean {
    const text = RULE_START.exec(line)?.[1];
    if (text === undefined) return false;
    const [lead = "", local, percent] = SPEEDUP.exec(text) ?? [];
    const speedup = local || percent === undefined ? undefined : readEstimate(percent);
    this.rule = { name: null, section: this.section, text: text.slice(lead.length), speedup };
    return true;
  }

  private endRule(): void {
    if (this.rule && this.draft)
      addRule(this.context.collector, this.draft, { ...this.rule, text: this.rule.text.trim() });
    this.rule = null;
  }

  /** Most lines are the row that followed the previous one last time, with another value. */
  private takeExpectedRow(line: string): boolean {
    const { ruler, draft } = this;
    const row = this.previous.next;
    if (this.values !== 1 || !row || !ruler || !draft) return false;
    if (line.length !== ruler.indent + ruler.length || !standsAt(line, row.text, 0)) return false;
    if (this.rows++ === 0) this.requireNewTable(row.label);
    this.previous = row;
    const { collector } = this.context;
    collector.add(draft, row.column, collector.needsValue(row.column) ? line.slice(row.text.length).trim() : "");
    return true;
  }

  private takeRow(line: string, text: string): void {
    const { ruler, values } = this;
    const { collector, log } = this.context;
    // ncu prints some figures without a label, and a metric's instances on further lines.
    if (ruler?.indent && line.search(/\S/) >= ruler.indent + (ruler.starts[1] ?? 0)) return;
    const aligned = ruler?.starts.length === values + 2 ? cutByRuler(text, ruler) : null;
    const isShort = !aligned && ruler !== null && text.length < ruler.length && this.lastRow === "aligned";
    this.lastRow = aligned ? "aligned" : isShort && /\s{3}/.test(text) ? "short" : "loose";
    const [label, unit = "", ...figures] = aligned ?? cutByWords(text, values) ?? [];
    if (label === undefined) {
      this.loose.add(line);
      return;
    }
    this.loose.clear();
    // A summary for each GPU starts with the GPU's own attributes.
    if (!this.draft && this.place.device !== "") return;
    this.hadRows = true;
    if (!this.draft) log.note({ id: "unnamed-kernel" });
    const draft = this.draft ?? this.beginLaunch(UNNAMED);
    if (this.rows++ === 0) this.requireNewTable(label);
    const column = collector.catalog.column(label, unit);
    collector.add(draft, column, figures.at(-1) ?? "");
    if (values === 3) addRange(collector, draft, column, unit, figures);
    if (label === "device__attribute_display_name") draft.identity.gpu = interned(figures.at(-1) ?? "");
    else if (aligned && ruler) this.learnRow(line.slice(0, ruler.indent + (ruler.starts[2] ?? 0)), label, column);
  }

  private requireNewTable(label: string): void {
    const { section, firstRow } = this;
    if (firstRow?.section === section && firstRow.label === label) {
      throw new InputError(
        "another launch starts here, but its kernel line is missing. Include the line with each kernel's name, which stands above its first section.",
      );
    }
    this.firstRow ??= { section, label };
  }

  private learnRow(start: string, label: string, column: Column | null): void {
    if (this.knownRows.size >= MOST_KNOWN_ROWS) return;
    const text = detached(start);
    this.previous.next = remember(this.knownRows, text, () => ({ text, label: interned(label), column, next: null }));
    this.previous = this.previous.next;
  }
}
