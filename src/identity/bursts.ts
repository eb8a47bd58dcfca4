/** Triton and Inductor flush the cache by zeroing a buffer of integers. Inductor also holds the GPU up with a spin. */
const FLUSH = /FillFunctor(?:<(?:int|signed char)>|I[ia]E)|spin_kernel|^vectorized_elementwise_kernel$/;
/** With `reset_to_zero`, Triton also clears the outputs before each trial. */
const FILL = /FillFunctor/;

/** Triton times each configuration five times, each after a cache flush, before it decides how often to go on. */
const LEAST_FLUSHED = 3;
const LEAST_UNFLUSHED = 5;

/** Launches of one configuration in a row, with any flushes between them. */
export interface Burst {
  /** -1 where only flushes are left. */
  configuration: number;
  start: number;
  end: number;
  /** It has enough launches for a tuner to have timed it. */
  isTimed: boolean;
  /** Where each unbroken series of flushed launches ends. Triton has one to estimate the time, and one to measure it. */
  seriesEnds: number[];
  /** Where the last of those ends. */
  timedEnd: number;
}

/** Cuts a launch order into bursts. `order` has a place in `names` for each launch. */
export class Bursts {
  /** A filter by kernel name hides the flushes, and any launch may then be a timed one. */
  readonly showsFlushes: boolean;
  private readonly flushes: boolean[];
  private readonly fills: boolean[];

  constructor(
    private readonly order: ArrayLike<number>,
    names: string[],
  ) {
    this.flushes = names.map((name) => FLUSH.test(name));
    this.showsFlushes = this.flushes.includes(true);
    this.fills = names.map((name) => this.showsFlushes && FILL.test(name));
  }

  isFlushAt(place: number): boolean {
    return this.flushes[this.order[place] as number] === true;
  }

  isFillAt(place: number): boolean {
    return this.fills[this.order[place] as number] === true && !this.isFlushAt(place);
  }

  from(start: number): Burst {
    const { order, showsFlushes } = this;
    const seriesEnds: number[] = [];
    let [configuration, end, timed, isFlushed] = [-1, order.length, 0, false];
    for (let at = start; at < order.length; at++) {
      if (this.isFlushAt(at)) isFlushed = true;
      if (this.isFlushAt(at) || this.isFillAt(at)) continue;
      if (configuration >= 0 && order[at] !== configuration) break;
      if (isFlushed || !showsFlushes) {
        if (seriesEnds.at(-1) === end) seriesEnds.pop();
        seriesEnds.push(at + 1);
        timed++;
      }
      configuration = order[at] as number;
      end = at + 1;
      isFlushed = false;
    }
    const isTimed = timed >= (showsFlushes ? LEAST_FLUSHED : LEAST_UNFLUSHED);
    return { configuration, start, end, isTimed, seriesEnds, timedEnd: seriesEnds.at(-1) ?? start };
  }
}
