interface Interval {
  start: number;
  end: number;
}

/** How many of `length` places, which are in order, come before the first that is not `isBefore`. */
export function countBefore(length: number, isBefore: (at: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function startedBefore(events: readonly { start: number }[], time: number): number {
  return countBefore(events.length, (at) => (events[at] as Interval).start < time);
}

/** The union of intervals that come in order of start. Gaps up to `bridge` are closed. */
export class Coverage {
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  /** Its length in all. */
  readonly ns: number;
  private readonly before: number[] = [];

  constructor(intervals: readonly Interval[], bridge = 0) {
    const { starts, ends, before } = this;
    let [ns, reach] = [0, Number.NEGATIVE_INFINITY];
    for (const { start, end } of intervals) {
      if (start > reach + bridge) {
        starts.push(start);
        before.push(ns);
        reach = start;
      }
      ns += Math.max(end - reach, 0);
      reach = Math.max(end, reach);
      ends[starts.length - 1] = reach;
    }
    this.ns = ns;
  }

  within(start: number, end: number): number {
    return end > start ? this.until(end) - this.until(start) : 0;
  }

  private until(time: number): number {
    const { starts, ends, before } = this;
    const at = countBefore(starts.length, (part) => (starts[part] as number) < time) - 1;
    return at < 0 ? 0 : (before[at] as number) + Math.min(time, ends[at] as number) - (starts[at] as number);
  }
}
