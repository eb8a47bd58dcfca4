import { basename } from "node:path";
import { InvalidArgumentError } from "commander";
import type { CaptureOrder, Placeholder, TypedOrder } from "../capture/plan/order.js";
import { readSweep } from "../capture/plan/parameters.js";
import { readPlaceholders, words } from "../capture/plan/placeholders.js";
import { printedFigure } from "../capture/printed-figures.js";
import { reproducer } from "../capture/reproducer.js";
import type { Gate } from "../compare/gate.js";
import { ADVISED_RUNS } from "../compare/judge.js";
import { InputError } from "../support/errors.js";
import { amount } from "./arguments.js";

/** A sweep has many settings to get through, and this many runs still show their own noise. */
export const SWEEP_RUNS = 3;

export type CaptureOptions = TypedOrder["settings"] &
  Partial<Record<"variant" | "workload" | "param" | "build" | "higher" | "lower" | "score", string[]>> & {
    title?: string;
    number?: string;
    runs?: number;
    warmup?: number;
    budget?: number;
    allCounters?: boolean;
    timeline: boolean;
    stall?: number;
    sameProgram?: boolean;
    skipScores?: boolean;
    skipEndToEnd?: boolean;
    endToEnd?: string | true;
    tolerance?: CaptureOrder["tolerance"];
    pair?: CaptureOrder["pairs"];
    into?: string;
    against?: string;
    failOn?: Gate;
    margin?: number;
    format?: "md" | "json";
    save?: boolean;
    dryRun?: boolean;
  };

const SECONDS_IN = { s: 1, m: 60, h: 3600 };

/** `90`, `90s`, `2.5m` or `1h`. */
export function seconds(typed: string): number {
  const [, number, unit = "s"] =
    /^\s*([\d.,]+)\s*(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?)?\s*$/i.exec(typed) ?? [];
  if (number === undefined) throw new InvalidArgumentError("Give a time, such as 90, 90s or 5m.");
  return amount(number) * SECONDS_IN[unit.charAt(0).toLowerCase() as keyof typeof SECONDS_IN];
}

const ONLY_AGAINST = ["failOn", "margin", "format", "save", "skipScores", "skipEndToEnd"] as const;

function requireCompatible(options: CaptureOptions): void {
  const { against, into, variant, param, tolerance, score, sameProgram, budget, allCounters } = options;
  if (against !== undefined && into !== undefined) throw new InputError("give --against or --into, not both");
  if (variant && param)
    throw new InputError("give --variant or --param, not both. A build can be a parameter too: --param build=old,new");
  if (tolerance && !score) throw new InputError("--tolerance needs a --score to apply to");
  if (budget !== undefined && allCounters) throw new InputError("give --budget or --all-counters, not both");
  if (sameProgram && into === undefined) throw new InputError("--same-program goes with --into");
  if (against === undefined && ONLY_AGAINST.some((name) => options[name] !== undefined))
    throw new InputError(
      "--fail-on, --margin, --format, --save and the --skip options go with --against. To gate a new digest, run: ncu-digest compare FOLDER --fail-on slower",
    );
}

function usualTitle(variants: Placeholder[], command: string[], against: string | undefined): string {
  const [baseline, ...candidates] = variants.map(({ name }) => name);
  const parameters = Object.keys(variants[0]?.parameters ?? {});
  const subject = baseline || basename(command[0] ?? "");
  if (parameters.length > 0) return `Sweep of ${new Intl.ListFormat("en-GB").format(parameters)}`;
  if (against !== undefined) return `${subject} against ${against}`;
  return candidates.length > 0 ? `${candidates.join(", ")} against ${baseline}` : `Profile of ${subject}`;
}

/** A digest's number is taken once it is used, so a command that keeps it could not be typed again. */
function withoutNumber(argv: string[]): string[] {
  const at = argv.findIndex((word) => word === "--" || /^--number(?:=|$)/.test(word));
  return at < 0 || argv[at] === "--" ? argv : argv.toSpliced(at, argv[at] === "--number" ? 2 : 1);
}

/** What the command line asks of `capture`. */
export function typedOrder(argv: string[], ncuOptions: string[], options: CaptureOptions): TypedOrder {
  requireCompatible(options);
  const { clockControl, cacheControl, replayMode, endToEnd, param, against } = options;
  const command = argv.includes("--") ? argv.slice(argv.indexOf("--") + 1) : [];
  const variants = param ? readSweep(param) : readPlaceholders(options.variant ?? [], "--variant");
  const figures = (["higher", "lower", "score"] as const).flatMap((role) =>
    (options[role] ?? []).map((typed) => printedFigure(typed, role)),
  );
  const unprofiled = typeof endToEnd === "string" ? words(endToEnd) : endToEnd || figures.length > 0 ? command : null;
  return {
    command,
    builds: (options.build ?? []).map(words),
    variants,
    workloads: readPlaceholders(options.workload ?? [], "--workload"),
    runs: options.runs ?? (param ? SWEEP_RUNS : variants.length > 1 || against !== undefined ? ADVISED_RUNS : 1),
    settings: {
      ...(clockControl && { clockControl }),
      ...(cacheControl && { cacheControl }),
      ...(replayMode && { replayMode }),
    },
    ncuOptions,
    endToEnd: unprofiled,
    warmUps: options.warmup ?? (unprofiled ? 1 : 0),
    budget: options.budget,
    allCounters: options.allCounters ?? false,
    takesTimeline: options.timeline,
    stall: options.stall,
    title: options.title?.trim() || usualTitle(variants, command, against),
    number: options.number,
    figures,
    tolerance: options.tolerance ?? {},
    pairs: options.pair,
    reproducer: reproducer(["ncu-digest", ...withoutNumber(argv)]),
  };
}
