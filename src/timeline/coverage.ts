import type { Interval } from "../model/trace.js";
import { Column, countBefore, Rows } from "../model/trace-rows.js";

export function startedBefore(events: readonly Interval[] | Rows<Interval>, time: number): number {
  const rows = events instanceof Rows ? events : Rows.of(events);
  return countBefore(rows.length, (at) => (rows.get(at) as Interval).start < time);
}

/** The union of intervals that come in order of start. Gaps up to `bridge` are closed. */
export class Coverage {
  /** Its length in all. */
  ns = 0;
  private reach = Number.NEGATIVE_INFINITY;
  private readonly starts = new Column();
  private readonly ends = new Column();
  private readonly before = new Column();

  constructor(
    intervals: Iterable<Interval> = [],
    private readonly bridge = 0,
  ) {
    for (const interval of intervals) this.add(interval);
  }

  add({ start, end }: Interval): void {
    if (start > this.reach + this.bridge) {
      this.starts.push(start);
      this.ends.push(start);
      this.before.push(this.ns);
      this.reach = start;
    }
    this.ns += Math.max(end - this.reach, 0);
    this.reach = Math.max(end, this.reach);
    this.ends.set(this.ends.length - 1, this.reach);
  }

  get parts(): Rows<Interval> {
    return new Rows(this.starts.length, (at) => ({ start: this.starts.at(at), end: this.ends.at(at) }));
  }

  within(start: number, end: number): number {
    return end > start ? this.until(end) - this.until(start) : 0;
  }

  private until(time: number): number {
    const { starts, ends, before } = this;
    const at = countBefore(starts.length, (part) => starts.at(part) < time) - 1;
    return at < 0 ? 0 : before.at(at) + Math.min(time, ends.at(at)) - starts.at(at);
  }
}
