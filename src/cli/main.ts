import { Command, CommanderError } from "commander";
import { asInputError, InputError } from "../support/errors.js";
import { VERSION } from "../support/version.js";
import type { ExitCode, Registry } from "./command.js";
import { type Streams, Terminal } from "./terminal.js";

/** Only the command that runs is loaded. */
const COMMANDS: Record<string, () => Promise<{ define(registry: Registry): void }>> = {
  build: () => import("./commands/build.js"),
  report: () => import("./commands/report.js"),
  compare: () => import("./commands/compare.js"),
  history: () => import("./commands/history.js"),
  capture: () => import("./commands/capture.js"),
  new: () => import("./commands/new.js"),
  renumber: () => import("./commands/renumber.js"),
  init: () => import("./commands/init.js"),
  figures: () => import("./commands/figures.js"),
  summary: () => import("./commands/summary.js"),
  occupancy: () => import("./commands/occupancy.js"),
  site: () => import("./commands/site.js"),
};

/** The whole command line, as a function of its arguments. */
export async function main(argv: string[], streams: Streams, onLoaded?: () => void): Promise<ExitCode> {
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
  const registry: Registry = {
    terminal,
    argv,
    command: (usage, description, ...examples) =>
      program
        .command(usage)
        .description(description)
        .addHelpText("after", `\nExample:\n${examples.map((example) => `  ncu-digest ${example}`).join("\n")}`),
    finish: (code) => {
      exitCode = code;
    },
  };
  const named = Object.entries(COMMANDS).filter(
    ([name]) => name === argv[0] || !Object.hasOwn(COMMANDS, argv[0] ?? ""),
  );
  for (const [, load] of named) (await load()).define(registry);
  onLoaded?.();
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
