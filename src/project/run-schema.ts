import * as z from "zod";
import { CLASSES } from "../diagnose/classify.js";
import { NCU_SETTINGS } from "../gpu/ncu-settings.js";
import { type Setting, settingName } from "../model/setting.js";
import { endToEnd, score, target } from "./results/figure-schemas.js";
import {
  about,
  capability,
  date,
  flag,
  isMap,
  keys,
  list,
  names,
  numeric,
  oneOf,
  optional,
  text,
} from "./yaml/fields.js";

const hardware = keys({
  gpu: optional(text, "The GPU's name", "RTX 4090"),
  cc: optional(capability, "Compute capability, for captures that lack it", "8.9"),
  sms: optional(numeric(z.int().positive()), "Number of SMs, for captures that lack it", 128),
  cpu: optional(text, "The CPU's name", "EPYC 9654"),
  driver: optional(text, "Driver version", "580.95.05"),
  cuda: optional(text, "CUDA version", "13.0"),
});

const profiler = keys({
  version: optional(text, "The profiler's version", "2025.3.1"),
  clockControl: optional(oneOf(NCU_SETTINGS.clockControl), "ncu's --clock-control", "none"),
  cacheControl: optional(oneOf(NCU_SETTINGS.cacheControl), "ncu's --cache-control", "all"),
  replayMode: optional(oneOf(NCU_SETTINGS.replayMode), "ncu's --replay-mode", "kernel"),
});

/** What a digest, or one variant of it, was measured on. */
const provenance = {
  commit: optional(
    text.regex(/^\w[\w./+-]*$/, "it must be a hash, tag or branch"),
    "The commit that was profiled",
    "1234e56",
  ),
  dirty: optional(flag, "The working tree had uncommitted changes", false),
  pr: optional(
    z.preprocess(
      (value) => String(value).replace(/^(?:https?:\S+\/pull\/|(?:PR)?\s*#?)/i, ""),
      text.regex(/^\d+$/, "it must be a number"),
    ),
    "Pull request number",
    76,
  ),
  hardware: optional(hardware, "The machine", { gpu: "RTX 4090", cc: "8.9", sms: 128 }),
  profiler: optional(profiler, "The profiler's settings", { clockControl: "none" }),
  captures: optional(
    list(text),
    "Capture files or globs, one file a run; {variant} and {workload} are filled in",
    "{variant}-run*.csv",
  ),
  counters: optional(
    list(text),
    "Further captures that lend their counters to the diagnosis and are not timed",
    "{variant}-full.csv",
  ),
};

/** `16`, `16.0` and `016` are one value. */
const parameterValue = text.transform((typed) => (/^\d{1,15}(?:\.0+)?$/.test(typed) ? String(Number(typed)) : typed));

const MOST_SETTINGS = 5000;

/** A list of values for each parameter. Like other lists of names, it needs no brackets. */
const grid = z
  .record(text, names.pipe(z.array(parameterValue).min(1, "it needs at least one value")))
  .refine(
    (axes) => Object.values(axes).reduce((count, { length }) => count * length, 1) <= MOST_SETTINGS,
    `it must have at most ${MOST_SETTINGS} combinations`,
  );

const variant = keys({
  parameters: optional(z.record(text, parameterValue), "Its setting in a sweep", { tile: 16, block: 128 }),
  description: optional(text, "What this variant changes", "Shared-memory tiles"),
  ...provenance,
});

/** `[baseline, tiled]` is short for variants with nothing to add. */
const variants = z.preprocess(
  (value) => (isMap(value) ? value : Object.fromEntries((names.safeParse(value).data ?? []).map((name) => [name, {}]))),
  z.record(text, variant),
);

const pair = keys({
  name: optional(text, "What the page calls the group", "tone"),
  baseline: about(list(text), "Kernels of the baseline", ["gain", "offset"]),
  candidate: about(list(text), "Kernels that replace them", "tone_fused"),
});

const override = keys({
  kernel: about(text, "The kernel's name", "demosaic"),
  class: about(oneOf(CLASSES), "The class to show", "memory-bound"),
  reason: about(text, "Why; the page shows it", "The texture unit is the limit"),
});

/** Adds a variant for each combination under `parameters`, named like `tile16-block128`. */
function withGrid<Spec extends { parameters?: z.output<typeof grid> | undefined; variants?: Variants | undefined }>(
  spec: Spec,
): Spec {
  const axes = Object.entries(spec.parameters ?? {});
  if (axes.length === 0) return spec;
  const settings = axes.reduce<Setting[]>(
    (partial, [name, values]) => partial.flatMap((setting) => values.map((value) => ({ ...setting, [name]: value }))),
    [{}],
  );
  const added = settings.map((parameters) => {
    const name = settingName(parameters);
    return [name, { parameters, ...spec.variants?.[name] }];
  });
  return { ...spec, variants: { ...spec.variants, ...Object.fromEntries(added) } };
}

export const runSchema = about(
  keys({
    title: about(text, "The digest's title", "Blur at 1080p"),
    date: about(date, "When it was measured", "2027-01-02"),
    updated: optional(date, "When it was last updated", "2027-02-01"),
    fields: optional(z.record(text, text), "More lines for the header, each a label and its text", {
      Build: "Release, with -lineinfo",
    }),
    status: optional(text, "Such as Active, Accepted, Rejected or Superseded by Research-0802", "Active"),
    workstream: optional(text, "Digests and ADRs of one workstream are linked", "perf/blur"),
    decision: optional(text, "The author's own decision, shown apart from the verdict", "Merge it"),
    adrs: optional(names, "ADRs that rest on this digest", ["0743", "0090-second"]),
    related: optional(names, "Other digests to link", ["0738"]),
    summarises: optional(names, "Digests that this one sums up", ["0734", "0748"]),
    supersedes: optional(names, "Digests that this one replaces", ["0700"]),
    continues: optional(names, "Digests whose program this one measures again, for history to follow", ["0700"]),
    continuesAs: optional(text, "Which of its workloads the continued digest measured, under another name", "2048"),
    sources: optional(list(text), "Source paths in the repository", ["src/blur.cu"]),
    reproducer: optional(
      text,
      "The command that made the captures. It is shown, never run",
      "ncu --csv --page raw ./app",
    ),
    programs: optional(
      z.record(text, text),
      "Checksums of what capture ran, so that --into can refuse a changed program",
      { tiled: "9f86d081884c7d65" },
    ),
    ...provenance,
    decimal: optional(oneOf(["point", "comma"]), "The decimal mark, for files that do not show it", "comma"),
    columns: optional(list(text), "More metrics to tabulate, by ncu name or label", ["lts__t_sector_hit_rate.pct"]),
    overrides: optional(list(override), "Classes set by hand", [
      { kernel: "demosaic", class: "memory-bound", reason: "The texture unit is the limit" },
    ]),
    variants: optional(variants, "The builds to compare", { baseline: { commit: "1234e56" }, tiled: { pr: 76 } }),
    baseline: optional(text, "The variant to compare with, if none is called baseline, base, old or before", "main"),
    parameters: optional(grid, "A sweep: each combination is a variant, named like tile16-block128", {
      tile: [16, 32],
      block: [128, 256],
    }),
    tuned: optional(list(text), "The kernels that a sweep is judged on, if not all that it changes", "blur"),
    sizes: optional(names, "The parameters of a sweep that size the problem, where the data cannot tell", ["n"]),
    workloads: optional(names, "Inputs that each variant ran on, smallest first", ["576x324", "1920x1080"]),
    pairs: optional(list(pair), "Kernels to compare across a rename or fusion", [
      { baseline: ["gain", "offset"], candidate: "tone_fused" },
    ]),
    sameWork: optional(flag, "The variants do the same work, although their launch counts or grids differ", true),
    margin: optional(numeric(z.number().min(0).max(50)), "Percent of change that counts as faster or slower", 2),
    results: optional(
      text,
      "A CSV of end-to-end figures and scores, with variant and workload columns",
      "end-to-end.csv",
    ),
    endToEnd: optional(list(endToEnd), "Figures measured without the profiler", [{ name: "fps", better: "higher" }]),
    target: optional(list(target), "The team's own rules for a result that is good enough", [{ speedup: "1.3x" }]),
    correctness: optional(list(score), "Scores that must not change", [{ name: "score", absolute: 0.00005 }]),
  }).overwrite(withGrid),
  "The run.yaml of one ncu-digest data folder",
  { title: "Blur at 1080p", date: "2027-01-02" },
);

export type RunSpec = z.output<typeof runSchema>;
export type VariantSpec = z.output<typeof variant>;
type Variants = Record<string, VariantSpec>;

/** The builds that scores are checked against. */
export function referencesOf({ correctness = [] }: Pick<RunSpec, "correctness">): string[] {
  return correctness.flatMap(({ reference }) => reference ?? []);
}
