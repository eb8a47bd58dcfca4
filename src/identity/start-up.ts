/** A loop has gone round at least this often. */
const LEAST_ROUNDS = 3;

/**
 * The kernels that ran only before the program's loop had gone round once, such as those that fill its inputs.
 * Empty where the order shows no loop. `order` has any number for each launch's kernel.
 */
export function findStartUp(order: ArrayLike<number>): Set<number> {
  const spans = new Map<number, { first: number; last: number; launches: number }>();
  for (let at = 0; at < order.length; at++) {
    const span = spans.get(order[at] as number);
    if (!span) spans.set(order[at] as number, { first: at, last: at, launches: 1 });
    else {
      span.last = at;
      span.launches++;
    }
  }
  // The loop is the last long stretch in which kernels' first and last launches enclose one another's.
  const looping = [...spans.values()].filter(({ launches }) => launches >= LEAST_ROUNDS);
  let [start, end] = [0, -1];
  for (const { first, last } of looping) [start, end] = [first > end ? first : start, Math.max(end, last)];
  if (end - start + 1 < order.length / 2) return new Set();
  const inLoop = looping.filter(({ first, last }) => first >= start && last - first >= (end - start) / 2);
  const firstRound = inLoop.reduce((latest, { first }) => Math.max(latest, first), -1);
  return new Set([...spans].flatMap(([kernel, { last }]) => (last < firstRound ? [kernel] : [])));
}
