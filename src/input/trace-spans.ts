import type { Call, Interval, Span } from "../model/trace.js";

/** For each of these instants, which come in order, the spans of its thread that are open then, outermost first. */
export function eachEnclosing<T extends Pick<Span, "start" | "thread">>(
  spans: readonly Span[],
  instants: Iterable<T>,
  visit: (instant: T, open: readonly Span[]) => void,
): void {
  const stacks: Span[][] = [];
  const openAt = (thread: number, time: number): Span[] => {
    const stack = stacks[thread] ?? [];
    stacks[thread] = stack;
    while (stack.length > 0 && (stack[stack.length - 1] as Span).end <= time) stack.pop();
    return stack;
  };
  let next = 0;
  for (const instant of instants) {
    for (let span = spans[next]; span && span.start <= instant.start; span = spans[++next])
      if (span.end > instant.start) openAt(span.thread, instant.start).push(span);
    visit(instant, openAt(instant.thread, instant.start));
  }
}

/** The innermost of `spans` around each call, by the call's place. */
export function innermostNames(spans: readonly Span[], calls: Iterable<Call>, names: string[] = []): string[] {
  eachEnclosing(spans, spans.length > 0 ? calls : [], ({ place }, open) => {
    names[place] = open[open.length - 1]?.name ?? "";
  });
  return names;
}

export const PROFILER_STEP = /^ProfilerStep#/;

/** By start, and a span before those inside it. */
export const inOrder = (a: Interval, b: Interval): number => a.start - b.start || b.end - a.end;
