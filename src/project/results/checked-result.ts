// One figure or score from its entries, refused where they cannot be what they claim.
import type { EndToEnd } from "../../compare/results.js";
import { isSpeed } from "../../compare/timed-series.js";
import { distinct, groupBy } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { clip, fold } from "../../support/text.js";
import type { RunSpec } from "../run-schema.js";
import type { KeyPath, YamlFile } from "../yaml/yaml-file.js";
import { type Entry, runsAmong } from "./entries.js";
import { converted, unitOf } from "./figure-units.js";
import { CENTRES } from "./statistics.js";
import { isUsedBy } from "./unused-rows.js";

export type Declared = NonNullable<RunSpec["correctness" | "endToEnd"]>[number];
export type Loaded = Required<Pick<EndToEnd, "name" | "unit" | "of" | "summaryOf">>;
type Fail = (reason: string, entry?: Entry) => InputError;

/** A count can be zero. A time or a rate of zero is a run that failed. */
function requirePossible(measure: Pick<EndToEnd, "name" | "unit" | "better">, entries: Entry[], fail: Fail): void {
  const { name, unit } = measure;
  const isWhole = entries.every(({ figure, statistic }) => statistic || !figure || Number.isInteger(figure.value));
  const mayBeZero = isWhole && !isSpeed(measure) && unitOf(unit ?? "")?.kind !== "time";
  for (const entry of entries) {
    const { figure, statistic } = entry;
    if (!figure || statistic === "other") continue;
    if (statistic === "count" && !(Number.isInteger(figure.value) && figure.value > 0))
      throw fail(`${name} has ${figure.text} runs, which is no count`, entry);
    if (!(figure.value > 0 || (mayBeZero && figure.value === 0)))
      throw fail(`${name} is ${figure.text}; a ratio needs figures above zero. Leave out a run that failed.`, entry);
  }
}

function requireSoundSummaries(name: string, entries: Entry[], fail: Fail): void {
  for (const same of groupBy(entries, ({ variant, workload }) => fold(`${variant}|${workload}`)).values()) {
    const {
      runs: [stated],
      summary,
    } = runsAmong(same);
    if (same.every(({ statistic }) => statistic && !CENTRES.some((centre) => centre === statistic)))
      throw fail(`${name} needs its runs, or their median or mean; a range or a count is not enough`, same[0]);
    if (stated && summary && (stated.value < (summary.min ?? 0) || stated.value > (summary.max ?? stated.value)))
      throw fail(`the ${summary.statistic} of ${name}, ${stated.text}, lies outside its range`, same[0]);
  }
}

/** The figure's unit, which is that of run.yaml or else the first that is typed, and the entries in it. */
function inOneUnit(given: Declared, entries: Entry[], fail: Fail): [string | null, Entry[]] {
  if (!("better" in given)) return [null, entries];
  const isOwnName = (text: string): boolean => fold(text) === fold(given.name);
  const unit = given.unit ?? entries.map(({ figure }) => figure?.unit).find((one) => one && !isOwnName(one)) ?? null;
  const inUnit = (entry: Entry): Entry => {
    const { figure, statistic } = entry;
    if (!figure?.unit || !unit || statistic === "count" || figure.unit === unit || isOwnName(figure.unit)) return entry;
    const number = converted(figure, unit);
    // A unit that is not known, such as images/s, is a label, and img/s may be the same.
    if (!number && unitOf(unit)) throw fail(`${given.name} is in ${figure.unit} here, and in ${unit} elsewhere`, entry);
    return { ...entry, figure: number ?? figure };
  };
  return [unit, entries.map(inUnit)];
}

export function checkedResult(
  spec: YamlFile<RunSpec>,
  at: KeyPath,
  given: Declared,
  all: Entry[],
  path: string | undefined,
): Loaded {
  const { name } = given;
  const { workloads = [] } = spec.data;
  const fail: Fail = (reason, entry) =>
    path && entry ? new InputError(reason, path, entry.line) : spec.error(at, reason);
  const [unit, entries] = inOneUnit(
    given,
    all.filter((entry) => isUsedBy(spec.data, entry)),
    fail,
  );
  const seen = distinct(entries.filter(({ figure }) => figure).map(({ workload }) => workload));
  if (all.length === 0) throw fail(`"${name}" has no figures. Add a row for each run.`);
  if (entries.length === 0)
    throw fail(
      `"${name}" has no figures for these variants. It has: ${distinct(all.map((row) => row.variant)).join(", ")}`,
    );
  const builds = distinct(all.map(({ variant }) => variant));
  const isOneBuild = Object.keys(spec.data.variants ?? {}).length < 2;
  if (!spec.data.variants && builds.length > 1)
    throw fail(
      `"${name}" has figures of several builds. Name them, as in: variants: [${clip(builds.join(", "), 200)}]`,
    );
  if (workloads.length === 0 && seen.length > 1)
    throw fail(
      `"${name}" has figures for ${seen.join(", ")}. Say which this digest is about, as in: workloads: ${seen[0]}`,
    );
  if (workloads.length > 1 && seen.includes(""))
    throw fail(`each figure of "${name}" needs its workload, since the digest has several`);
  if ("better" in given) {
    requirePossible({ name, unit, better: given.better }, entries, fail);
    requireSoundSummaries(name, entries, fail);
  }
  const byVariant = groupBy(entries, ({ variant }) => fold(variant));
  const reference = "reference" in given ? given.reference : undefined;
  if (reference !== undefined && !byVariant.has(fold(reference))) {
    throw spec.error(
      [...at, "reference"],
      `"${name}" has no figures for "${reference}". It has: ${clip(builds.join(", "), 200)}`,
    );
  }
  const runsOf = (variant: string, workload: string): ReturnType<typeof runsAmong> =>
    runsAmong(
      (isOneBuild ? entries : (byVariant.get(fold(variant)) ?? [])).filter(
        (entry) => workload === "" || entry.workload === "" || fold(entry.workload) === fold(workload),
      ),
    );
  return { name, unit, of: (...scope) => runsOf(...scope).runs, summaryOf: (...scope) => runsOf(...scope).summary };
}
