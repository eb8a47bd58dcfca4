import type { Identity, Tool } from "../../model/launch.js";
import { memoised } from "../../support/text.js";
import type { Draft } from "../collector.js";
import { cutOff } from "../csv/table.js";
import type { Context, Table } from "../form.js";
import { readCapability, readDimensions } from "../identity.js";
import { readCount, readNumber } from "../text/numbers.js";
import { addRange } from "./details.js";
import { addRule, type RuleResult } from "./rule-text.js";

const PROCESS = /^\[(\d+)\] (.{0,500})@(\S{1,300})\s*$/;
const DEVICE = /^ +Device (\d+), CC ([\d.]+)\s*$/;
// Versions before 2022 print the time of day in place of the launch shape.
const LAUNCH_END =
  /(?: (\([\d, ]+\))x(\([\d, ]+\))|, \d{4}-\w{3}-\d\d [\d:]+|), ((?:Context|Device|Invocations) \d[\w ,.']*|Block Size .*)$/;
const RULER = /^ *-{4,}(?: +-{4,})+ *$/;
const RULE_START = /^ +(?:OPT|INF|WRN|ERR) {2,}(.*)$/;
const SPEEDUP = /^Est\. (Local )?Speedup: ([\d.,]+)%/;
// The figures that we take from a rule stand in its first sentences.
const RULE_CHARACTERS = 400;
const NVTX_RANGE = /^ +<\d+,(.*)>\s*$/;

const columnStarts = memoised((ruler) => [...ruler.matchAll(/-+/g)].map(({ index }) => index));

/** Only the end of the line is searched, since a kernel's name before it can be very long. */
function launchIn(text: string): { name: string; match: RegExpExecArray } | null {
  const match = text.includes(", ") ? LAUNCH_END.exec(text.slice(-300)) : null;
  return match && { name: text.slice(0, -match[0].length), match };
}

export function startsTextPage(line: string): boolean {
  return PROCESS.test(line) || (line.includes(", Context ") && launchIn(line.trimEnd()) !== null);
}

/** ncu's plain-text pages and their summaries. A ruler of dashes gives each table's columns. */
export class TextPage implements Table {
  form = "text";
  readonly tool: Tool = "ncu";
  private place = { process: "", device: "", cc: "" };
  private draft: Draft | null = null;
  private section = "";
  private rule: RuleResult | null = null;
  /** Where each column starts; empty outside a table. */
  private starts: number[] = [];
  private rulerLength = 0;
  private rows = 0;
  private lastRowWasShort = false;

  constructor(private readonly context: Context) {}

  /** An indented line cannot start another kind of table, and most are metric rows: as long as their ruler. */
  takePlain(line: string): boolean {
    if (!line.startsWith("  ") || !this.draft) return false;
    const startsWithName = line.charCodeAt(this.starts[0] ?? -1) > 45;
    if (line.length === this.rulerLength && startsWithName && !line.includes(", ")) this.takeMetric(line);
    else this.take(line);
    return true;
  }

  take(line: string): void {
    const text = line.trim();
    if (this.rule && text !== "" && !RULE_START.test(line) && /^ {8}/.test(line)) {
      if (this.rule.text.length < RULE_CHARACTERS) this.rule.text += ` ${text}`;
      return;
    }
    this.endRule();
    if (text === "") this.endTable();
    else if (RULER.test(line)) this.takeRuler(line);
    else if (!this.takeHeading(line, text) && this.starts.length > 0 && line.startsWith(" ")) this.takeMetric(line);
  }

  end(unended: boolean): void {
    if (unended && this.lastRowWasShort) throw cutOff();
    // The details page closes each table with a ruler; the raw page has no sections and does not.
    this.context.log.endsInTable = this.rows > 0 && this.starts.length > 0 && this.section !== "";
    this.endLaunch();
  }

  private endLaunch(): void {
    this.endRule();
    if (this.draft) this.context.collector.end(this.draft);
    this.draft = null;
  }

  private endTable(): void {
    this.starts = [];
    this.rulerLength = 0;
    this.lastRowWasShort = false;
  }

  private takeRuler(line: string): void {
    const closes = this.starts.length > 0 && this.rows > 0;
    this.endTable();
    this.rows = 0;
    if (closes) return;
    this.starts = columnStarts(line);
    this.rulerLength = line.trimEnd().length;
  }

  private takeHeading(line: string, text: string): boolean {
    const [process, device, rule] = [PROCESS.exec(line), DEVICE.exec(line), RULE_START.exec(line)];
    const launch = rule ? null : launchIn(text);
    const range = this.starts.length === 0 ? NVTX_RANGE.exec(line) : null;
    if (process) {
      this.place.process = process[1] ?? "";
      this.context.log.addProgram(process[2] ?? "");
      this.context.log.addHost(process[3] ?? "");
    } else if (device) this.place = { ...this.place, device: device[1] ?? "", cc: readCapability(device[2] ?? "") };
    else if (launch) this.beginLaunch(launch.name, launch.match);
    else if (rule) this.beginRule(rule[1]?.trim() ?? "");
    else if (text.startsWith("Section: ")) this.section = text.slice("Section: ".length);
    else if (range && this.draft) this.draft.identity.range += `${this.draft.identity.range && " > "}${range[1]}`;
    else if (!this.draft || !line.startsWith(" ") || !this.context.log.takeUntagged(line)) return false;
    this.endTable();
    return true;
  }

  private beginLaunch(name: string, [, grid, block, facts = ""]: RegExpExecArray): void {
    const fact = (label: string): string | undefined => new RegExp(`${label} (.+?)(?:, |$)`).exec(facts)?.[1];
    const identity: Identity = {
      name,
      grid: readDimensions(grid ?? fact("Grid Size") ?? ""),
      block: readDimensions(block ?? fact("Block Size") ?? ""),
      cc: readCapability(fact("CC") ?? this.place.cc),
      gpu: "",
      device: fact("Device") ?? this.place.device,
      process: this.place.process,
      stream: fact("Stream") ?? "",
      range: "",
      count: readCount(fact("Invocations") ?? "1") || 1,
    };
    if (facts.includes("Invocations")) this.form = "text-summary";
    this.endLaunch();
    this.draft = this.context.collector.begin(identity);
  }

  private beginRule(text: string): void {
    const [lead = "", local, percent] = SPEEDUP.exec(text) ?? [];
    const estimate = local || percent === undefined ? undefined : readNumber(percent);
    this.rule = {
      name: null,
      section: this.section,
      text: text.slice(lead.length),
      speedup: estimate?.point ?? estimate?.comma,
    };
  }

  private endRule(): void {
    if (this.rule && this.draft)
      addRule(this.context.collector, this.draft, { ...this.rule, text: this.rule.text.trim() });
    this.rule = null;
  }

  private takeMetric(line: string): void {
    const { starts, draft, context } = this;
    const cell = (at: number): string => line.slice(starts[at], starts[at + 1]).trim();
    const label = cell(0);
    if (!draft || label === "Metric Name" || (starts.length !== 3 && starts.length !== 5)) return;
    this.rows++;
    this.lastRowWasShort = line.length < this.rulerLength && starts.length === 3;
    const unit = cell(1);
    const column = context.collector.catalog.column(label, unit);
    if (label === "device__attribute_display_name") draft.identity.gpu = cell(starts.length - 1);
    context.collector.add(draft, column, cell(starts.length - 1));
    if (starts.length === 5) addRange(context.collector, draft, column, unit, [cell(2), cell(3)]);
  }
}
