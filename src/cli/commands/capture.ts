import { basename } from "node:path";
import { capture as runCapture } from "../../capture/capture.js";
import type { CaptureOrder } from "../../capture/describe.js";
import { printedFigure } from "../../capture/printed-figures.js";
import { reproducer, shellLine } from "../../capture/reproducer.js";
import { commandFor, fileFor, planSteps, readPlaceholders, type Step, words } from "../../capture/steps.js";
import { NCU_SETTINGS } from "../../gpu/ncu-settings.js";
import { openProject } from "../../project/config.js";
import { InputError } from "../../support/errors.js";
import { repeated, tolerance, whole } from "../arguments.js";
import type { ExitCode, Registry } from "../command.js";
import { choice, numberOption, pairOption } from "../options.js";
import type { Terminal } from "../terminal.js";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

type CaptureOptions = CaptureOrder["settings"] &
  Partial<Record<"variant" | "workload" | "higher" | "lower" | "score", string[]>> & {
    title?: string;
    number?: string;
    runs?: number;
    endToEnd?: string | true;
    tolerance?: CaptureOrder["tolerance"];
    pair?: CaptureOrder["pairs"];
    dryRun?: boolean;
  };

function orderOf(argv: string[], ncuOptions: string[], options: CaptureOptions): CaptureOrder {
  const { clockControl, cacheControl, replayMode, endToEnd } = options;
  const command = argv.includes("--") ? argv.slice(argv.indexOf("--") + 1) : [];
  const variants = readPlaceholders(options.variant ?? [], "--variant");
  const figures = (["higher", "lower", "score"] as const).flatMap((role) =>
    (options[role] ?? []).map((typed) => printedFigure(typed, role)),
  );
  const [baseline, ...candidates] = variants.map(({ name }) => name);
  if (candidates.length === 0 && (endToEnd || figures.length > 0))
    throw new InputError("end-to-end figures and scores compare variants, so give --variant at least twice");
  if (options.tolerance && !options.score) throw new InputError("--tolerance needs a --score to apply to");
  return {
    command,
    variants,
    workloads: readPlaceholders(options.workload ?? [], "--workload"),
    runs: options.runs ?? (candidates.length > 0 ? 5 : 1),
    settings: { clockControl, cacheControl, replayMode },
    ncuOptions,
    endToEnd: typeof endToEnd === "string" ? words(endToEnd) : endToEnd || figures.length > 0 ? command : null,
    title:
      options.title?.trim() ||
      (candidates.length > 0
        ? `${candidates.join(", ")} against ${baseline}`
        : `Profile of ${baseline || basename(command[0] ?? "")}`),
    number: options.number,
    figures,
    tolerance: options.tolerance ?? {},
    pairs: options.pair,
    reproducer: reproducer(["ncu-digest", ...argv]),
  };
}

function describe({ kind, variant, workload, run }: Step): string {
  const what = {
    "warm-up": "warm-up",
    thorough: "all counters",
    timing: `timing run ${run}`,
    unprofiled: `unprofiled run ${run}`,
  }[kind];
  return [variant, workload, what].filter(Boolean).join(", ");
}

async function capture(
  terminal: Terminal,
  argv: string[],
  ncuOptions: string[],
  options: CaptureOptions,
): Promise<ExitCode> {
  const order = orderOf(argv, ncuOptions, options);
  if (options.dryRun) {
    for (const step of planSteps(order)) terminal.say(shellLine(commandFor(step, order, fileFor(step))));
    return 0;
  }
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort();
  for (const signal of STOP_SIGNALS) process.once(signal, interrupt);
  const { folder, finished, steps, error } = await runCapture(
    openProject(process.cwd()),
    order,
    interruption.signal,
    (step, at, of) => terminal.status(`[${at}/${of}] ${describe(step)}`),
  ).finally(() => {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  });

  if (error) terminal.problem("error", error);
  if (finished < steps)
    terminal.note(
      folder
        ? `Stopped after ${finished} of ${steps} steps. The finished runs are kept.`
        : "No profile finished, so nothing was written.",
    );
  if (folder)
    terminal.say(
      `created ${folder.path}\nIts run.yaml and page will show this command, so check it for secrets:\n  ${order.reproducer}\nRun "ncu-digest build" to make its page.`,
    );
  return interruption.signal.aborted ? 130 : error ? 2 : 0;
}

export function define({ command, terminal, argv, finish }: Registry): void {
  command(
    "capture",
    "profile a program with ncu into a new data folder; other options go to ncu",
    "capture --kernel-name regex:blur -- ./app 1920 1080",
    "capture --variant baseline --variant tiled --higher fps --score psnr -- ./{variant} 1920 1080",
  )
    .usage("[options] [ncu options] -- program [arguments]")
    .option("--title <text>", "the digest's title")
    .addOption(numberOption())
    .option(
      "--variant <name[=value]>",
      "a build to compare, filled in for {variant}; the first is the baseline (repeatable)",
      repeated,
    )
    .option("--workload <name[=value]>", "an input, filled in for {workload} (repeatable)", repeated)
    .option("--runs <count>", "timed runs of each (default: 5 for a comparison, else 1)", whole(1, 1000))
    .option("--end-to-end [command]", "also time the program, or this command, without the profiler")
    .option("--higher <name[=regex]>", "a printed figure where higher is better (repeatable)", repeated)
    .option("--lower <name[=regex]>", "a printed figure where lower is better (repeatable)", repeated)
    .option("--score <name[=regex]>", "a printed score that must not change (repeatable)", repeated)
    .option("--tolerance <amount>", "how far a score may move, such as 0.00005 or 0.1%", tolerance)
    .addOption(pairOption())
    .addOption(choice("--clock-control <mode>", "ncu's clock control", NCU_SETTINGS.clockControl, "none"))
    .addOption(choice("--cache-control <mode>", "ncu's cache control", NCU_SETTINGS.cacheControl, "all"))
    .addOption(choice("--replay-mode <mode>", "ncu's replay mode", NCU_SETTINGS.replayMode, "kernel"))
    .option("--dry-run", "print each command and run none")
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async (options, { args }) => finish(await capture(terminal, argv, args, options)));
}
