import { hasMoved } from "../../compare/judge.js";
import type { FigureChange } from "../../compare/timed-series.js";
import type { Speed } from "../../study/speeds.js";
import { distinctBy } from "../../support/collections.js";
import { type Capped, capped, mapRows } from "../capped.js";
import { cellKey, labelOf, rowOf, type ScopedChange, type SpeedLabel, type SpeedRow } from "./speed-row.js";

/** Variants down and figures across, or the reverse where that is narrower. */
export interface SpeedGrid {
  isByVariant: boolean;
  lines: Capped<{ label: SpeedLabel; cells: GridCell[] }>;
}

interface GridCell {
  label: SpeedLabel;
  speed: SpeedRow | null;
  /** Against the baseline, where it is a benchmark that moved. */
  change: FigureChange | null;
}

const MOST = { figuresAcross: 4, variantsAcross: 8, variantsDown: 12 };

export function gridOf(speeds: Speed[], shown: Speed[], figures: number, changes: ScopedChange[]): SpeedGrid {
  const isByVariant = figures <= MOST.figuresAcross && speeds.every(({ kind }) => kind === "end-to-end");
  const byScope = new Map(speeds.map((speed) => [cellKey(speed), speed]));
  const moved = new Map(
    changes.filter((one) => hasMoved(one) && one.kind === "benchmark").map((one) => [cellKey(one), one]),
  );
  const cell = (figure: Speed, variant: Speed): Omit<GridCell, "label"> => {
    const key = cellKey(figure, variant);
    const speed = byScope.get(key);
    return { speed: speed ? rowOf(speed) : null, change: moved.get(key) ?? null };
  };
  const variants = distinctBy(speeds, ({ variant }) => variant);
  const asFigure = (speed: Speed): SpeedLabel => labelOf(speed, ["figure", "workload"]);
  const asVariant = (speed: Speed): SpeedLabel => labelOf(speed, ["variant"]);
  const lines = isByVariant
    ? mapRows(capped(variants, MOST.variantsDown), (variant) => ({
        label: asVariant(variant),
        cells: shown.map((figure) => ({ label: asFigure(figure), ...cell(figure, variant) })),
      }))
    : mapRows({ rows: shown, more: figures - shown.length }, (figure) => ({
        label: asFigure(figure),
        cells: variants
          .slice(0, MOST.variantsAcross)
          .map((variant) => ({ label: asVariant(variant), ...cell(figure, variant) })),
      }));
  return { isByVariant, lines };
}
