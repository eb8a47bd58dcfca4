import { isFusion } from "../diagnose/fusion.js";
import type { Advice } from "../history/advice.js";
import type { Outcome } from "../history/advice-fate.js";
import type { Source } from "../history/course.js";
import { type Capped, mapRows } from "./capped.js";
import type { Linked } from "./history-view.js";

export interface AdviceView extends Linked<Omit<Advice, "outcome">> {
  isFusion: boolean;
  /** Its kernels took all of the digest's time, so the two estimates are one. */
  isWhole: boolean;
  outcome: (Linked<Outcome> & { loss: number | null }) | null;
}

export interface AdviceLists {
  backlog: Capped<AdviceView>;
  tried: Capped<AdviceView>;
  /** What may have been followed, though no digest shows that. */
  unproven: Capped<AdviceView>;
}

/** In points of a percentage that is printed without decimals. */
const UNSEEN_GAP = 0.5;

export function adviceLists(
  advice: Advice[],
  cap: (list: Advice[]) => Capped<Advice>,
  linked: <T extends Source>(source: T) => Linked<T>,
): AdviceLists {
  const list = (isListed: (entry: Advice) => boolean): Capped<AdviceView> =>
    mapRows(cap(advice.filter(isListed)), (entry) => {
      const { id, predictedGain, saving, outcome } = entry;
      return {
        ...linked(entry),
        isFusion: isFusion(id),
        isWhole: (predictedGain ?? 0) - (saving ?? 0) < UNSEEN_GAP,
        outcome: outcome && { ...linked(outcome), loss: outcome.measuredGain && -outcome.measuredGain },
      };
    });
  return {
    backlog: list(({ state }) => state === "open"),
    tried: list(({ state, outcome }) => state === "tried" || (state === "open" && outcome !== null)),
    unproven: list(({ state }) => state !== "open" && state !== "tried"),
  };
}
