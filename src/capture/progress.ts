import { mean, remember, sum } from "../support/collections.js";
import type { Step } from "./plan/steps.js";

/** Where a capture stands. */
export interface Progress {
  step: Step;
  at: number;
  of: number;
  /** How long the step has run. */
  seconds: number;
  /** How many launches ncu has finished in it, where that shows. */
  launches: number | null;
  /** For all the steps that are planned so far. Null until a run has shown how long the program takes. */
  secondsLeft: number | null;
}

/** Learns how long steps take. */
export class StepTimes {
  private readonly taken = new Map<string, number[]>();

  add({ kind, workload }: Step, seconds: number): void {
    for (const key of [`${kind} ${workload}`, kind]) remember(this.taken, key, () => []).push(seconds);
  }

  /** The mean of the steps most like it. */
  like({ kind, workload }: Pick<Step, "kind" | "workload">): number | undefined {
    const taken = this.taken.get(`${kind} ${workload}`) ?? this.taken.get(kind);
    return taken && mean(taken);
  }

  /** Any run of the program takes about as long as a timing run, until one of its kind has shown better. */
  private expected(step: Step): number | undefined {
    const timing = this.like({ ...step, kind: "timing" });
    return step.choice ? (timing ?? 0) + step.choice.seconds : (this.like(step) ?? timing);
  }

  /** `seconds` into the first of these steps. */
  left([current, ...later]: Step[], seconds: number, launches: number | null): number | null {
    const whole = current && this.expected(current);
    if (whole === undefined) return null;
    const planned = current?.choice?.launches;
    // Once a third of the launches are done, their own pace says more than the plan.
    const paced = planned && launches && 3 * launches >= planned ? (seconds * planned) / launches : whole;
    return Math.max(0, paced - seconds) + sum(later.map((step) => this.expected(step) ?? 0));
  }
}
