import type { Span } from "../model/trace.js";
import { inOrder } from "./trace-spans.js";

// Four numbers for each span, side by side in blocks.
const [START, END, THREAD, NAME, WIDTH] = [0, 1, 2, 3, 4];
const BLOCK_SPANS = 4096;

/** Millions of spans, in a third of the room that objects take, and out of the garbage collector's way. */
export class PackedSpans {
  private readonly blocks: { numbers: Float64Array; length: number; start: number; end: number }[] = [];

  constructor(private readonly names: readonly string[]) {}

  add(name: number, start: number, end: number, thread: number): void {
    let block = this.blocks[this.blocks.length - 1];
    if (!block || block.length === block.numbers.length) {
      block = { numbers: new Float64Array(BLOCK_SPANS * WIDTH), length: 0, start, end };
      this.blocks.push(block);
    }
    const { numbers, length } = block;
    numbers[length + START] = start;
    numbers[length + END] = end;
    numbers[length + THREAD] = thread;
    numbers[length + NAME] = name;
    block.length += WIDTH;
    block.start = Math.min(block.start, start);
    block.end = Math.max(block.end, end);
  }

  during(from: number, to: number): Span[] {
    const spans: Span[] = [];
    for (const { numbers, length } of this.blocks.filter(({ start, end }) => end >= from && start <= to)) {
      for (let at = 0; at < length; at += WIDTH) {
        const start = numbers[at + START] as number;
        const end = numbers[at + END] as number;
        if (end < from || start > to) continue;
        const name = this.names[numbers[at + NAME] as number] as string;
        spans.push({ name, start, end, thread: (numbers[at + THREAD] as number) | 0 });
      }
    }
    return spans.sort(inOrder);
  }
}
