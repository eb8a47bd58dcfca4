import { basename } from "node:path";
import { capture as runCapture } from "../../capture/capture.js";
import type { CaptureOrder } from "../../capture/describe.js";
import { printedFigure } from "../../capture/printed-figures.js";
import { reproducer, shellLine } from "../../capture/reproducer.js";
import { commandFor, fileFor, planSteps, readNamed, type Step, words } from "../../capture/steps.js";
import { openProject } from "../../project/config.js";
import { InputError } from "../../support/errors.js";
import type { ExitCode } from "../main.js";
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
  const variants = readNamed(options.variant ?? [], "--variant");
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
    workloads: readNamed(options.workload ?? [], "--workload"),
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

export async function capture(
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
