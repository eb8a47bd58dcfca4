import { basename } from "node:path";
import type { CaptureOrder, Placeholder, TypedOrder } from "../capture/plan/order.js";
import { readSettings } from "../capture/plan/parameters.js";
import { readPlaceholders, words } from "../capture/plan/placeholders.js";
import { printedFigure } from "../capture/printed-figures.js";
import { reproducer } from "../capture/reproducer.js";
import type { Gate } from "../compare/gate.js";
import { ADVISED_RUNS } from "../compare/judge.js";
import { InputError } from "../support/errors.js";

/** A sweep has many settings to get through, and this many runs still show their own noise. */
export const SWEEP_RUNS = 3;

export type CaptureOptions = TypedOrder["settings"] &
  Partial<Record<"variant" | "workload" | "param" | "build" | "higher" | "lower" | "score", string[]>> & {
    title?: string;
    number?: string;
    runs?: number;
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

function requireCompatible({
  against,
  into,
  variant,
  param,
  tolerance,
  score,
  failOn,
  margin,
  format,
  save,
}: CaptureOptions): void {
  if (against !== undefined && into !== undefined) throw new InputError("give --against or --into, not both");
  if (variant && param)
    throw new InputError("give --variant or --param, not both. A build can be a parameter too: --param build=old,new");
  if (tolerance && !score) throw new InputError("--tolerance needs a --score to apply to");
  if (against === undefined && [failOn, margin, format, save].some((value) => value !== undefined))
    throw new InputError(
      "--fail-on, --margin, --format and --save go with --against. To gate a new digest, run: ncu-digest compare FOLDER --fail-on slower",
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
  const variants = param ? readSettings(param) : readPlaceholders(options.variant ?? [], "--variant");
  const figures = (["higher", "lower", "score"] as const).flatMap((role) =>
    (options[role] ?? []).map((typed) => printedFigure(typed, role)),
  );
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
    endToEnd: typeof endToEnd === "string" ? words(endToEnd) : endToEnd || figures.length > 0 ? command : null,
    title: options.title?.trim() || usualTitle(variants, command, against),
    number: options.number,
    figures,
    tolerance: options.tolerance ?? {},
    pairs: options.pair,
    reproducer: reproducer(["ncu-digest", ...withoutNumber(argv)]),
  };
}
