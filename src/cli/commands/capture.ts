import type { CaptureJob } from "../../capture/capture.js";
import { awaitLock } from "../../capture/folder/lock.js";
import { WALL_TIME } from "../../capture/folder/results-csv.js";
import { freshJob } from "../../capture/fresh.js";
import { USUAL_BUDGET } from "../../capture/plan/choose-counters.js";
import { SETTING_OPTIONS, type TypedOrder, USUAL_SETTINGS } from "../../capture/plan/order.js";
import { againstJob, type Unchecked } from "../../capture/stored/against.js";
import { intoJob } from "../../capture/stored/into.js";
import { openDigest, requireMachine } from "../../capture/stored/stored-digest.js";
import { ADVISED_RUNS } from "../../compare/judge.js";
import { NCU_SETTINGS } from "../../gpu/ncu-settings.js";
import { codeSpan } from "../../pages/markdown/escape.js";
import { openProject, type Project } from "../../project/config.js";
import { type DataFolder, findFolder, listDataFolders } from "../../project/data-folders.js";
import { amount, repeated, tolerance, whole } from "../arguments.js";
import { type CaptureOptions, SWEEP_RUNS, seconds, typedOrder } from "../capture-order.js";
import type { ExitCode, Registry } from "../command.js";
import { gateExit } from "../gate-exit.js";
import { choice, gateOption, numberOption, pairOption } from "../options.js";
import { printAnalysis } from "../print-analysis.js";
import { printSteps, runCapture } from "../run-capture.js";
import type { Terminal } from "../terminal.js";

interface Request {
  terminal: Terminal;
  project: Project;
  typed: TypedOrder;
  options: CaptureOptions;
}

function created({ path }: DataFolder, { order }: CaptureJob): string {
  return `created ${path}\nIts run.yaml and page will show this command, so check it for secrets:\n  ${order.reproducer}\nRun "ncu-digest build" to make its page.`;
}

function uncheckedText({ workloads, figures }: Unchecked): string {
  return [
    ...workloads.map((name) => `- The workload ${codeSpan(name)} was not run. Add it with \`--workload\`.`),
    ...figures.map(({ name, role }) => {
      const [kind, skip] = role === "score" ? ["score", "--skip-scores"] : ["end-to-end figure", "--skip-end-to-end"];
      const options = name === WALL_TIME ? "`--end-to-end`" : `\`--${role}\` and any \`--end-to-end\``;
      return `- The ${kind} ${codeSpan(name)} could not be read. Give ${options} as the digest was captured, or \`${skip}\`.`;
    }),
  ].join("\n");
}

async function captureNew({ terminal, project, typed, options }: Request): Promise<ExitCode> {
  const job = freshJob(project, typed);
  if (options.dryRun) return printSteps(terminal, job);
  const { code, folder } = await runCapture(terminal, job);
  if (folder) terminal.say(created(folder, job));
  return code;
}

async function captureInto({ terminal, project, typed, options }: Request, digest: string): Promise<ExitCode> {
  const { path } = findFolder(listDataFolders(project).folders, digest);
  const onWait = (): void => terminal.note(`Another capture is writing to ${path}. Waiting for it to end.`);
  if (!options.dryRun) await awaitLock(project.files.locate(path), onWait);
  const study = await openDigest(project, digest);
  const job = intoJob(project, study, typed, options.sameProgram ?? false);
  const complete = `${path} is complete for --runs ${typed.runs}. That option gives the runs to end with, so raise it to add more.`;
  if (job.steps.length === 0) {
    terminal.say(complete);
    return 0;
  }
  if (options.dryRun) return printSteps(terminal, job);
  requireMachine(study, job.stored);
  const { code, journal } = await runCapture(terminal, job);
  if (journal.profiled.length + journal.unprofiled.length > 0)
    terminal.say(`added to ${path}\nRun "ncu-digest build" to update its page.`);
  else if (code === 0) terminal.say(complete);
  return code;
}

async function captureAgainst({ terminal, project, typed, options }: Request, against: string): Promise<ExitCode> {
  const { margin, format = "md", failOn } = options;
  const save = Boolean(options.save ?? options.title ?? options.number);
  const [, digest = "", variant] = /^(..*?)(?::([^\\/]+))?$/s.exec(against) ?? [];
  const study = await openDigest(project, digest);
  const job = againstJob(project, study, typed, {
    variant,
    margin,
    save,
    mayStopEarly: options.runs === undefined && !save,
    skips: { scores: options.skipScores ?? false, endToEnd: options.skipEndToEnd ?? false },
  });
  if (options.dryRun) return printSteps(terminal, job);
  requireMachine(study, job.stored);
  const { code, journal, folder } = await runCapture(terminal, job);
  // Standard output holds the comparison alone.
  if (folder) terminal.note(created(folder, job));
  if (code !== 0) return code;
  const analysis = job.compare(journal);
  printAnalysis(terminal, analysis, format);
  const gaps = uncheckedText(job.unchecked(journal));
  if (gaps && format === "md") terminal.print(`\n## Not checked\n\n${gaps}\n`);
  else if (gaps) terminal.note(gaps);
  if (margin === undefined)
    terminal.note(
      `The margin is ${analysis.thresholds.margin}%, to allow for another day and machine. --margin sets it.`,
    );
  return gateExit(terminal, analysis.comparison, failOn);
}

function capture(terminal: Terminal, typed: TypedOrder, options: CaptureOptions): Promise<ExitCode> {
  const request = { terminal, project: openProject(process.cwd()), typed, options };
  if (options.into !== undefined) return captureInto(request, options.into);
  return options.against === undefined ? captureNew(request) : captureAgainst(request, options.against);
}

export function define({ command, terminal, argv, finish }: Registry): void {
  const setting = (name: keyof typeof SETTING_OPTIONS, what: string): ReturnType<typeof choice> =>
    choice(
      `${SETTING_OPTIONS[name]} <mode>`,
      `ncu's ${what}; if left out, the stored runs' or else ${USUAL_SETTINGS[name]}`,
      NCU_SETTINGS[name],
    );
  command(
    "capture",
    "profile a program with ncu into a data folder, or against one; other options go to ncu",
    "capture --kernel-name regex:blur -- ./app 1920 1080",
    "capture --variant baseline --variant tiled --higher fps --score psnr -- ./{variant} 1920 1080",
    "capture --param tile=16,32 --param block=128,256 --build 'nvcc -DTILE={tile} app.cu -o app' -- ./app {block}",
    "capture --against 0004 --fail-on slower -- ./app 1920 1080",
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
    .option("--param <name=a,b,c>", "a parameter to sweep, filled in for {name} (repeatable)", repeated)
    .option("--build <command>", "build each variant or setting with this command (repeatable)", repeated)
    .option(
      "--runs <count>",
      `timed runs of each (default: ${ADVISED_RUNS} for a comparison, ${SWEEP_RUNS} for a sweep, else 1)`,
      whole(1, 1000),
    )
    .option(
      "--warmup <count>",
      "unprofiled runs of each that come first and are not kept (default: 1 with end-to-end figures, else 0)",
      whole(0, 1000),
    )
    .option(
      "--budget <time>",
      `the time for each variant's counters, such as 30 or 5m (default: ${USUAL_BUDGET} s)`,
      seconds,
    )
    .option("--all-counters", "collect the counters of every launch, however long that takes")
    .option("--no-timeline", "take no timeline, although nsys is on the PATH")
    .option("--stall <time>", "stop when ncu has made no progress for this long; 0 never stops", seconds)
    .option("--end-to-end [command]", "also time the program, or this command, without the profiler")
    .option("--higher <name[=regex]>", "a printed figure where higher is better (repeatable)", repeated)
    .option("--lower <name[=regex]>", "a printed figure where lower is better (repeatable)", repeated)
    .option("--score <name[=regex]>", "a printed score that must not change (repeatable)", repeated)
    .option("--tolerance <amount>", "how far a score may move, such as 0.00005 or 0.1%", tolerance)
    .addOption(pairOption())
    .option("--into <digest>", "add to this digest until it has --runs of each")
    .option("--same-program", "with --into, vouch that the code is unchanged although its files or times are not")
    .option("--against <digest[:variant]>", "compare one build with this digest's stored runs, and write nothing")
    .addOption(gateOption())
    .option("--margin <percent>", "with --against, the change that counts as faster or slower", amount)
    .addOption(choice("--format <format>", "with --against, what to print", ["md", "json"]))
    .option("--save", "with --against, also write a digest, as --title does")
    .option("--skip-scores", "with --against, check only the scores that --score names")
    .option("--skip-end-to-end", "with --against, check only the end-to-end figures that are named")
    .addOption(setting("clockControl", "clock control"))
    .addOption(setting("cacheControl", "cache control"))
    .addOption(setting("replayMode", "replay mode"))
    .option("--dry-run", "print each command and run none")
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async (options, { args }) => finish(await capture(terminal, typedOrder(argv, args, options), options)));
}
