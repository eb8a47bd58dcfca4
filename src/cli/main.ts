import { Command, CommanderError, Option } from "commander";
import { GATES } from "../compare/gate.js";
import { NCU_SETTINGS } from "../gpu/ncu-settings.js";
import { asInputError, InputError } from "../support/errors.js";
import { VERSION } from "../support/version.js";
import { amount, bytes, capability, pair, repeated, tolerance, whole } from "./arguments.js";
import { type Streams, Terminal } from "./terminal.js";

/** 0 done; 1 a check or a requested gate failed; 2 bad input or usage; 130 interrupted. */
export type ExitCode = 0 | 1 | 2 | 130;

const choice = (flags: string, description: string, values: readonly string[], preset?: string): Option =>
  new Option(flags, description).choices(values).default(preset);
const decimal = (): Option =>
  choice("--decimal <mark>", "the decimal mark, for files that do not show it", ["point", "comma"]);
const gate = (): Option => choice("--fail-on <verdict>", "exit 1 on this verdict or a worse one", GATES);
const pairs = (): Option =>
  new Option("--pair <a+b=c>", "compare kernels across a rename or fusion (repeatable)").argParser(pair);
const number = (): Option =>
  new Option("--number <n>", "the digest's number (default: the next free one)").argParser((typed) =>
    String(whole(0, 999_999)(typed.replace(/^0+(?=\d)/, ""))),
  );

function readsCaptures(command: Command): Command {
  return command
    .addOption(choice("--format <format>", "what to print", ["md", "json"], "md"))
    .option("--cc <version>", "compute capability, for captures that lack it", capability)
    .option("--sms <count>", "number of SMs, for captures that lack it", whole(1))
    .addOption(decimal())
    .option("--column <metric>", "also tabulate this metric, by ncu name or label (repeatable)", repeated);
}

/** Each command's code is loaded only when it runs. */
function define(program: Command, terminal: Terminal, argv: string[], finish: (code: ExitCode) => void): void {
  const command = (usage: string, description: string, ...examples: string[]): Command =>
    program
      .command(usage)
      .description(description)
      .addHelpText("after", `\nExample:\n${examples.map((example) => `  ncu-digest ${example}`).join("\n")}`);

  command("build [digests...]", "generate the digests, the index and the decisions page", "build", "build 0734 --check")
    .option("--check", "write nothing; show what is stale and exit 1 if anything is")
    .option("--force", "overwrite pages that were written or edited by hand")
    .addOption(gate())
    .action(async (only, options) =>
      finish(await (await import("./commands/build.js")).build(terminal, only, options)),
    );

  readsCaptures(
    command(
      "report <files...>",
      "print a digest of captures, or of one data folder; - is standard input",
      "report capture.csv",
    ),
  ).action(async (files, options) =>
    finish(await (await import("./commands/report.js")).report(terminal, files, options)),
  );

  readsCaptures(
    command(
      "compare [folder]",
      "print an A/B of captures, one file a run, or of one data folder",
      "compare --baseline old-*.csv --candidate new-*.csv",
    ),
  )
    .option("--baseline <files...>", "the baseline's runs")
    .option("--candidate <files...>", "the candidate's runs")
    .addOption(pairs())
    .option("--margin <percent>", "the change that counts as faster or slower (default: 2)", amount)
    .option("--same-work", "the sides do the same work, although their launch counts or grids differ")
    .addOption(gate())
    .action(async (folder, options) =>
      finish(await (await import("./commands/compare.js")).compare(terminal, folder, options)),
    );

  command(
    "capture",
    "profile a program with ncu into a new data folder; other options go to ncu",
    "capture --kernel-name regex:blur -- ./app 1920 1080",
    "capture --variant baseline --variant tiled --higher fps --score psnr -- ./{variant} 1920 1080",
  )
    .usage("[options] [ncu options] -- program [arguments]")
    .option("--title <text>", "the digest's title")
    .addOption(number())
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
    .addOption(pairs())
    .addOption(choice("--clock-control <mode>", "ncu's clock control", NCU_SETTINGS.clockControl, "none"))
    .addOption(choice("--cache-control <mode>", "ncu's cache control", NCU_SETTINGS.cacheControl, "all"))
    .addOption(choice("--replay-mode <mode>", "ncu's replay mode", NCU_SETTINGS.replayMode, "kernel"))
    .option("--dry-run", "print each command and run none")
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async (options, { args }) =>
      finish(await (await import("./commands/capture.js")).capture(terminal, argv, args, options)),
    );

  command("new <title> <files...>", "start a digest from captures that exist", 'new "Blur at 1080p" blur.csv')
    .addOption(number())
    .addOption(decimal())
    .action(async (title, files, options) =>
      finish(await (await import("./commands/scaffold.js")).create(terminal, title, files, options)),
    );

  command("init", "adopt this repository: find its folders and add the files that are missing", "init --workflows")
    .option("--workflows", "also add the GitHub workflows")
    .action(async (options) => finish((await import("./commands/scaffold.js")).init(terminal, options)));

  command(
    "figures <digest> [filter]",
    "list the figures that a digest's notes can cite",
    "figures 0734 occupancy",
  ).action(async (digest, filter) =>
    finish(await (await import("./commands/figures.js")).figures(terminal, digest, filter)),
  );

  command("summary", "print a pull request comment on what changed in the digests", "summary --base origin/main")
    .requiredOption("--base <ref>", "the branch or commit to compare with")
    .action(async (options) => finish(await (await import("./commands/summary.js")).summary(terminal, options.base)));

  command(
    "occupancy",
    "print theoretical occupancy, its limit and the next step",
    "occupancy --cc 8.9 --threads 128 --registers 114",
  )
    .requiredOption("--cc <version>", "compute capability", capability)
    .requiredOption("--threads <count>", "threads in a block", whole(1))
    .option("--registers <count>", "registers per thread", whole(1))
    .option("--shared <bytes>", "static plus dynamic shared memory per block, such as 49152 or 48K", bytes)
    .option("--sms <count>", "number of SMs, for the size of a wave", whole(1))
    .option("--blocks <count>", "blocks in the grid, for the number of waves", whole(1))
    .addOption(choice("--format <format>", "what to print", ["text", "json"], "text"))
    .action(async (options) => finish((await import("./commands/occupancy.js")).occupancy(terminal, options)));

  command("site <serve|build>", "serve the site, or build it strictly, with MkDocs", "site serve").action(
    async (action) => finish((await import("./commands/site.js")).site(action)),
  );
}

/** The whole command line, as a function of its arguments. */
export async function main(argv: string[], streams: Streams): Promise<ExitCode> {
  const terminal = new Terminal(streams);
  let exitCode: ExitCode = 0;
  const program = new Command("ncu-digest")
    .description("Turns NVIDIA Nsight Compute captures into Markdown research digests.")
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError("Add --help for the options and an example.")
    .configureOutput({
      writeOut: streams.out,
      writeErr: streams.err,
      getOutHasColors: () => false,
      getErrHasColors: () => false,
    });
  define(program, terminal, argv, (code) => {
    exitCode = code;
  });
  // What follows -- belongs to the profiled program.
  const own = argv[0] === "capture" && argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  try {
    await program.parseAsync(own, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    terminal.problem(
      "error",
      error instanceof InputError ? error : asInputError(error, (error as NodeJS.ErrnoException).path ?? "."),
    );
    return 2;
  }
}
