import type { Nodes } from "mdast";

export interface Span {
  start: number;
  end: number;
}

/** Markdown that stands in for what was typed, so that the site shows what the author meant. */
export interface Rewrite extends Span {
  kind: "rewrite";
  text: string;
}

export function spanOf({ position }: Nodes): Span {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

/** The places of a text that some spans cover, to be asked in constant time. */
export class Coverage {
  private readonly covered: Uint8Array;

  constructor(text: string, spans: Span[] = []) {
    this.covered = new Uint8Array(text.length);
    for (const span of spans) this.add(span);
  }

  add({ start, end }: Span): void {
    this.covered.fill(1, start, end);
  }

  holds({ start }: Span): boolean {
    return this.covered[start] === 1;
  }
}

export function* matchesIn(source: string, pattern: RegExp, within?: Span): Generator<[RegExpExecArray, Span]> {
  const from = within?.start ?? 0;
  for (const match of source.slice(from, within?.end).matchAll(pattern))
    yield [match, { start: from + match.index, end: from + match.index + match[0].length }];
}
