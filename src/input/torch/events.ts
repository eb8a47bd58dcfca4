// A trace can be longer than any string, cut short, or not quite JSON. So its array of events is cut into batches
// for JSON.parse, and a batch that fails is taken event by event.
import { InputError, systemCode } from "../../support/errors.js";
import type { Bytes } from "../text/bytes.js";
import { decoderFor } from "../text/lines.js";
import { TRACE_LIMITS, tooLarge } from "../trace-builder.js";

export interface TraceEvent {
  ph?: string;
  cat?: string;
  name?: string;
  pid?: number | string;
  tid?: number | string;
  ts?: number | string;
  dur?: number | string;
  args?: Record<string, unknown> | null;
}

export interface TraceFile {
  /** The keys before and after the events. */
  header: Record<string, unknown>;
  isCut: boolean;
  repaired: number;
  lost: number;
}

const ARRAY_START = /^\s*\[|"traceEvents"\s*:\s*\[/;
const BETWEEN_EVENTS = /(?<=\})[\s,]*(?=\{\s*"(?:ph|name|cat|args|ts|dur|pid|tid|bp)"\s*:)/;
const NEXT_EVENT = new RegExp(BETWEEN_EVENTS, "g");
const FIELD = /"([\w ]+)"\s*:\s*(-?[\d.]+(?:e[+-]?\d+)?|\[[\d,\s]*\]|"[\s\S]*?"(?=\s*(?:,\s*"[^"]+"\s*:|\})))/g;
const LONGEST_EVENT = 64_000_000;

function parsed<T>(text: string): T | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** PyTorch writes Python's names unescaped, and `inf` for the rate of an instant copy. The plain fields survive both. */
function salvaged(text: string): TraceEvent | undefined {
  const fields: Record<string, unknown> = {};
  for (const [, key = "", value = ""] of text.matchAll(FIELD)) fields[key] ??= parsed(value) ?? value.slice(1, -1);
  return "ph" in fields && "ts" in fields ? { ...fields, args: fields } : undefined;
}

/** The last gap between two events. */
function lastGap(text: string): RegExpExecArray | undefined {
  for (let reach = 1024; ; reach *= 8) {
    let last: RegExpExecArray | undefined;
    NEXT_EVENT.lastIndex = Math.max(0, text.length - reach);
    for (let gap = NEXT_EVENT.exec(text); gap; gap = NEXT_EVENT.exec(text)) last = gap;
    if (last || reach >= text.length) return last;
  }
}

/** An event's arguments may hold a list of objects that look like events, so a gap may lie inside one. */
const isUnclosed = (text: string): boolean => /:\s*\[\s*\{(?![\s\S]*\}\s*\])/.test(text);

export async function eachEvent(bytes: Bytes, take: (event: TraceEvent) => void): Promise<TraceFile> {
  const file: TraceFile = { header: {}, isCut: false, repaired: 0, lost: 0 };
  const takeAll = (events: TraceEvent[]): void => {
    for (const event of events) if (event) take(event);
  };

  function takeOne(text: string): void {
    const whole = parsed<TraceEvent[]>(`[${text}]`);
    const event = whole ? undefined : salvaged(text);
    if (!whole) file[event ? "repaired" : "lost"]++;
    takeAll(whole ?? (event ? [event] : []));
  }

  /** Returns the start of an event that goes on after the batch. */
  function takeBatch(batch: string): string {
    const events = parsed<TraceEvent[]>(`[${batch}]`);
    if (events) takeAll(events);
    let open = "";
    for (const piece of events ? [] : batch.split(BETWEEN_EVENTS)) {
      const text = open + piece;
      open = isUnclosed(text) && text.length < 1e6 ? `${text},` : "";
      if (!open) takeOne(text);
    }
    return open;
  }

  /** The last event, the array's end, and any keys after it. */
  function takeEnd(text: string): void {
    for (const { index } of [...text.matchAll(/(?<=^|\})[\s,]*\]/g)].slice(0, 100)) {
      const after = text.slice(text.indexOf("]", index) + 1).trim();
      if (after !== "" && !/^(?:,\s*"|\}$)/.test(after)) continue;
      if (isUnclosed(text.slice(0, index))) continue;
      takeOne(text.slice(0, index));
      Object.assign(file.header, parsed(`{${after.replace(/^,/, "")}`));
      return;
    }
    file.isCut = true;
    takeAll(parsed(`[${text.replace(/[\s,]*$/, "")}]`) ?? []);
  }

  let decoder: ReturnType<typeof decoderFor> | undefined;
  let [rest, size, isInArray] = ["", 0, false];
  try {
    for await (const chunk of bytes) {
      size += chunk.length;
      if (size > TRACE_LIMITS.bytes) throw tooLarge();
      decoder ??= decoderFor(chunk);
      rest += decoder.decode(chunk, { stream: true });
      if (rest.length > LONGEST_EVENT) break;
      if (!isInArray) {
        const start = ARRAY_START.exec(rest);
        if (!start) continue;
        // A user's metadata need not be valid JSON, and only the GPUs matter then.
        const gpus = /"deviceProperties"\s*:\s*\[[^\]]*\]/.exec(rest)?.[0];
        file.header = parsed(`${rest.slice(0, start.index)}"":0}`) ?? parsed(`{${gpus}}`) ?? {};
        [rest, isInArray] = [rest.slice(start.index + start[0].length), true];
      }
      const gap = lastGap(rest);
      if (gap) rest = takeBatch(rest.slice(0, gap.index)) + rest.slice(gap.index + gap[0].length);
    }
  } catch (error) {
    if (systemCode(error) !== "Z_BUF_ERROR") throw error;
  }
  if (!isInArray) throw new InputError('this starts like a PyTorch trace, but has no "traceEvents". Export it again.');
  takeEnd(rest);
  return file;
}
