import type { Figure } from "../model/figure.js";
import { settingText } from "../model/setting.js";
import type { Analysis } from "./analysis.js";

/** A class, cause, verdict or key figure that differs between two versions of a digest. */
export interface Difference {
  /** The variant and workload, where there are several. */
  scope: string;
  kernel: string | null;
  what: string;
  before: Figure | null;
  after: Figure | null;
}

type Fact = Omit<Difference, "before" | "after"> & { figure: Figure };

function factsOf({ featured, comparison, sweeps }: Analysis): Map<string, Fact> {
  const facts = new Map<string, Fact>();
  const add = (
    scope: string[],
    kernel: string | null,
    what: string,
    value: Figure["value"],
    kind: Figure["kind"] = "text",
  ): void => {
    const fact = { scope: scope.filter(Boolean).join(", "), kernel, what };
    if (value !== null) facts.set(JSON.stringify(fact), { ...fact, figure: { value, kind } });
  };
  for (const { variant, verdict, workloads } of comparison?.candidates ?? []) {
    add([variant], null, "verdict", verdict);
    for (const { workload, total, kernels, endToEnd, correctness } of workloads) {
      add([variant, workload], null, "kernel time verdict", total.verdict);
      add([variant, workload], null, "kernel time ratio", total.ratio, "factor");
      for (const { name, outcome } of correctness) add([variant, workload], null, name, outcome);
      for (const change of endToEnd) add([variant, workload], null, `${change.name} verdict`, change.verdict);
      for (const change of endToEnd) add([variant, workload], null, `${change.name} ratio`, change.ratio, "factor");
      for (const kernel of kernels) add([variant, workload], kernel.label, "verdict", kernel.verdict);
    }
  }
  for (const { variant, workload, kernel, best } of sweeps)
    add([variant ?? "", workload ?? ""], kernel, "best setting", settingText(best) || "none");
  for (const { variant, workload, profile } of featured) {
    add([variant, workload], null, "kernel time", profile.totalNs, "time");
    for (const kernel of profile.kernels) {
      add([variant, workload], kernel.label, "class", kernel.class);
      add([variant, workload], kernel.label, "cause", kernel.causes[0]?.id ?? "none");
      add([variant, workload], kernel.label, "time", kernel.totalNs, "time");
    }
  }
  return facts;
}

/** Words first, then figures that moved by more than the margin. A kernel on one side only is listed once. */
export function differences(base: Analysis, head: Analysis): Difference[] {
  const [before, after] = [factsOf(base), factsOf(head)];
  const all = [...new Map([...after, ...before, ...after])].flatMap(([key, { scope, kernel, what }]): Difference[] => {
    const [a = null, b = null] = [before.get(key)?.figure, after.get(key)?.figure];
    const [was, is] = [a?.value, b?.value];
    const moved =
      typeof was === "number" && typeof is === "number"
        ? Math.abs(is / was - 1) * 100 > head.thresholds.margin
        : was !== is;
    return moved && ((a && b) || kernel === null || what === "class")
      ? [{ scope, kernel, what, before: a, after: b }]
      : [];
  });
  const isWord = ({ before: a, after: b }: Difference): boolean => (a ?? b)?.kind === "text";
  return [...all.filter(isWord), ...all.filter((difference) => !isWord(difference))];
}
