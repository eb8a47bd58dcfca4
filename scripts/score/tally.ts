// What counts as right. The manual's accuracy table, `npm run score` and the tests' floors all use this.
import type { Row } from "./labelled-set.js";

export interface Count {
  right: number;
  of: number;
}

export interface Score {
  /** The first cause is one that the label accepts. */
  causes: Count;
  /** The cause is right, and so is its first line. */
  lines: Count;
  /** A kernel with nothing to gain gets no cause. */
  healthy: Count;
  /** Points between the estimated and the measured gain, over the right causes alone. No estimate counts as 0. */
  medianError: number | null;
  worstError: number | null;
}

export function isRight({ causes, answer }: Row): boolean {
  return causes.length > 0 ? causes.includes(answer.cause) : answer.cause === "";
}

export function gainError(row: Row): number | null {
  return row.gain !== null && isRight(row) ? 100 * Math.abs((row.answer.gain ?? 0) - row.gain) : null;
}

function count(rows: Row[], holds: (row: Row) => boolean): Count {
  return { right: rows.filter(holds).length, of: rows.length };
}

export function scoreOf(rows: Row[]): Score {
  const changed = rows.filter(({ causes }) => causes.length > 0);
  const healthy = rows.filter(({ causes }) => causes.length === 0);
  const placed = changed.filter(({ answer }) => answer.isLineRight !== null);
  const errors = changed.flatMap((row) => gainError(row) ?? []).sort((a, b) => a - b);
  const [lower, upper] = [errors[(errors.length - 1) >> 1], errors[errors.length >> 1]];
  return {
    causes: count(changed, isRight),
    lines: count(placed, (row) => isRight(row) && row.answer.isLineRight === true),
    healthy: count(healthy, isRight),
    medianError: lower === undefined || upper === undefined ? null : (lower + upper) / 2,
    worstError: errors.at(-1) ?? null,
  };
}
