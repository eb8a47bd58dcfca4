import { knownAs } from "../gpu/metric-names.js";
import type { Notice } from "../model/notice.js";
import type { Settings } from "../model/run.js";
import type { Trace } from "../model/trace.js";
import { highest } from "../support/collections.js";
import { withoutPrivateParts } from "../support/privacy.js";
import { clip } from "../support/text.js";

const TAGGED = /^\s*"?==(PROF|WARNING|ERROR|\d+|====(?=== +\w))==\s*(.*)$/;
const UNTAGGED = /^\s*(Warning|Error): (.*)$/;
const PASSES = / - (\d+) pass(?:es)?\b/;
const UNAVAILABLE = /^Unable to access the following \d+ metrics?: (.*?)\.?$/;
/** It bears on no figure, and a page says by itself what `-lineinfo` would add. */
const NO_LINE_TABLE = /^No source files were imported/;
const MOST_MESSAGES = 20;

function concernsOnlyUnusedMetrics(text: string): boolean {
  const names = text.includes("…") ? undefined : UNAVAILABLE.exec(text)?.[1]?.split(",");
  return names?.every((name) => knownAs(name).length === 0) ?? false;
}

/** What the profiler said around its table. */
export class ProfilerLog {
  readonly settings: Settings = { clockControl: null, cacheControl: null, replayMode: null };
  readonly hosts = new Set<string>();
  readonly programs = new Set<string>();
  /** The most replay passes that a launch took. */
  passes: number | null = null;
  /** nvprof's latest heading, which tells its tables apart. */
  heading = "";
  seen = false;
  /** What the readers noticed, each kind once. */
  readonly notes = new Map<Notice["id"], Notice>();
  /** Why a table that we know was not read, and the way out. */
  unreadTable: string | null = null;
  /** The tables that list all of a GPU's work in time. */
  readonly traces: Trace[] = [];
  private lastMessage = "";
  private readonly said = new Map<string, "warning" | "error">();

  /** Takes the line if it is the profiler's own. */
  take(line: string): boolean {
    const [, tag, text = ""] = TAGGED.exec(line) ?? [];
    if (tag === undefined) return false;
    this.seen = true;
    if (tag === "WARNING" || tag === "ERROR") this.add(tag, text);
    else if (tag === "PROF") this.passes = highest(this.passes, Number(PASSES.exec(text)?.[1]) || null) ?? null;
    else if (!this.takeUntagged(text)) this.heading = text;
    return true;
  }

  /** The text page and nvprof write `Warning: ...`. */
  takeUntagged(line: string): boolean {
    const [, level, text = ""] = UNTAGGED.exec(line) ?? [];
    if (level !== undefined) this.add(level, text);
    return level !== undefined;
  }

  note(notice: Notice): void {
    this.notes.set(notice.id, notice);
  }

  addHost(host: string): void {
    if (host.trim() !== "" && this.hosts.size < 1000) this.hosts.add(host.trim());
  }

  addProgram(path: string): void {
    const name = path.trim().replace(/^.*[\\/]/, "");
    if (name !== "" && this.programs.size < 1000) this.programs.add(name);
  }

  messages(): (Notice & { id: "profiler" })[] {
    return [...this.said].map(([text, level]) => ({
      id: "profiler",
      level,
      text: clip(withoutPrivateParts(text, this.hosts), 300),
    }));
  }

  private add(level: string, message: string): void {
    // The text page repeats its warnings for every launch.
    if (message === this.lastMessage) return;
    this.lastMessage = message;
    // A spreadsheet pads the line with empty cells, and may quote it.
    const text = clip(message, 2000).replace(/"?[,;\s]*$/, "");
    if (/unmodified GPU clocks|without fixed GPU frequencies/.test(text)) this.settings.clockControl = "none";
    else if (/uncontrolled GPU caches/.test(text)) this.settings.cacheControl = "none";
    else if (this.said.size < MOST_MESSAGES && !concernsOnlyUnusedMetrics(text) && !NO_LINE_TABLE.test(text))
      this.said.set(text, /error/i.test(level) ? "error" : "warning");
  }
}
