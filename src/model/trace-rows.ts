// As objects, a trace's events take several times the room of its file. So they are kept as columns of numbers,
// and an object is made each time that one is read.

const BLOCK_BITS = 12;
const BLOCK_LENGTH = 1 << BLOCK_BITS;

/** A growing list of numbers, at four bytes each in the blocks that hold only small integers. */
export class Column {
  length = 0;
  private readonly blocks: (Int32Array | Float64Array)[] = [];

  push(value: number): void {
    if (this.length % BLOCK_LENGTH === 0) this.blocks.push(new Int32Array(BLOCK_LENGTH));
    this.set(this.length++, value);
  }

  set(place: number, value: number): void {
    let block = this.blocks[place >> BLOCK_BITS] as Int32Array | Float64Array;
    if ((value | 0) !== value && block instanceof Int32Array)
      block = this.blocks[place >> BLOCK_BITS] = new Float64Array(block);
    block[place & (BLOCK_LENGTH - 1)] = value;
  }

  at(place: number): number {
    return this.blocks[place >> BLOCK_BITS]?.[place & (BLOCK_LENGTH - 1)] as number;
  }
}

/** A list that makes each item when it is read. Two readings of one item need not give the same object. */
export class Rows<T> implements Iterable<T> {
  constructor(
    readonly length: number,
    private readonly make: (place: number) => T,
  ) {}

  static of<T>(items: ArrayLike<T>): Rows<T> {
    return new Rows(items.length, (place) => items[place] as T);
  }

  get(place: number): T | undefined {
    return place >= 0 && place < this.length ? this.make(place) : undefined;
  }

  *[Symbol.iterator](): Iterator<T> {
    for (let place = 0; place < this.length; place++) yield this.make(place);
  }

  some(test: (item: T) => unknown): boolean {
    return this.findIndex(test) >= 0;
  }

  findIndex(test: (item: T) => unknown): number {
    for (let place = 0; place < this.length; place++) if (test(this.make(place))) return place;
    return -1;
  }

  /** `change` runs at each reading. */
  map<U>(change: (item: T, place: number) => U): Rows<U> {
    return new Rows(this.length, (place) => change(this.make(place), place));
  }

  filter(test: (item: T, place: number) => unknown): Rows<T> {
    const kept = new Column();
    for (let place = 0; place < this.length; place++) if (test(this.make(place), place)) kept.push(place);
    return kept.length === this.length ? this : new Rows(kept.length, (place) => this.make(kept.at(place)));
  }

  slice(from: number, to: number): Rows<T> {
    return new Rows(Math.max(Math.min(to, this.length) - from, 0), (place) => this.make(from + place));
  }
}

/** The places from 0 to `length`, sorted. Equal ones keep their order. */
export function sortedPlaces(length: number, compare: (a: number, b: number) => number): Rows<number> {
  const places = new Rows(length, (place) => place);
  if (!places.some((place) => place > 0 && compare(place - 1, place) > 0)) return places;
  // Unlike a typed array's, an array's sort is quick on runs that are in order.
  return Rows.of(new Int32Array(Array.from({ length }, (_, place) => place).sort(compare)));
}

/** How many of `length` places, which are in order, come before the first that is not `isBefore`. */
export function countBefore(length: number, isBefore: (place: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
