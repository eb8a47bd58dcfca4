import { type TargetResult, worstOutcome } from "../compare/target.js";
import { type Figure, figureOf } from "../model/figure.js";
import { groupBy } from "../support/collections.js";
import { slugify } from "../support/text.js";
import type { Speed } from "./speeds.js";

type Entry = [name: string, figure: Figure];

const named = (...parts: (string | null)[]): string => parts.filter(Boolean).join(".");

/** A benchmark's name may hold any character, and a citation's may not. */
export const citedAs = ({ kind, name }: Pick<Speed, "kind" | "name">): string =>
  kind === "benchmark" ? slugify(name, "_") : name;

export function speedFigures(speed: Speed): Entry[] {
  const { spread, unit, benchmark } = speed;
  if (!spread) return [];
  const stem = named(speed.variant, speed.workload, citedAs(speed));
  const bytes = benchmark?.bytesPerSecond;
  return [
    [benchmark ? `${stem}.time` : stem, figureOf(spread.mean, unit)],
    [`${stem}.min`, figureOf(spread.min, unit)],
    [`${stem}.max`, figureOf(spread.max, unit)],
    [`${stem}.runs`, { value: spread.runs, kind: "count" }],
    ...(bytes ? [[`${stem}.byteRate`, { value: bytes, kind: "byteRate" }] satisfies Entry] : []),
  ];
}

/** `target`, `tiled.target`, `target.ship` and `tiled.target.ship` are each the worst outcome that they cover. */
export function targetFigures(results: TargetResult[]): Entry[] {
  const entries = results.flatMap((result) =>
    ["", result.variant].flatMap((variant) =>
      ["", slugify(result.name ?? "", "_")].map((name) => ({ ...result, key: named(variant, "target", name) })),
    ),
  );
  return [...groupBy(entries, ({ key }) => key)].map(([key, same]) => [
    key,
    { value: worstOutcome(same), kind: "text" },
  ]);
}
