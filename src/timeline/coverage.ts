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
  readonly parts: (Interval & { before: number })[] = [];

  constructor(intervals: readonly Interval[], bridge = 0) {
    for (const { start, end } of intervals) {
      const last = this.parts[this.parts.length - 1];
      if (last && start <= last.end + bridge) last.end = Math.max(last.end, end);
      else this.parts.push({ start, end, before: last ? last.before + last.end - last.start : 0 });
    }
  }

  within(start: number, end: number): number {
    return end > start ? this.until(end) - this.until(start) : 0;
  }

  private until(time: number): number {
    const part = this.parts[startedBefore(this.parts, time) - 1];
    return part ? part.before + Math.min(time, part.end) - part.start : 0;
  }
}
