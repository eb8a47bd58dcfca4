import type { Gate } from "../../compare/gate.js";
import type { ExplicitPair } from "../../compare/pair.js";
import { NO_TARGET, targetFailure } from "../../compare/target.js";
import type { Analysis } from "../../study/analysis.js";
import { compareFiles } from "../../study/compare-files.js";
import { InputError } from "../../support/errors.js";
import { amount } from "../arguments.js";
import type { ExitCode, Registry } from "../command.js";
import { gateExit } from "../gate-exit.js";
import { gateOption, readsCaptures, readsSides, targetOption } from "../options.js";
import { fileOptions, printAnalysis, type ReportOptions } from "../print-analysis.js";
import type { Terminal } from "../terminal.js";

interface CompareOptions extends ReportOptions {
  baseline?: string[];
  candidate?: string[];
  pair?: ExplicitPair[];
  margin?: number;
  sameWork?: boolean;
  failOn?: Gate;
  requireTarget?: boolean;
}

const HOW_TO_NAME_SIDES = "give both --baseline FILE... and --candidate FILE..., or else one data folder";

async function printComparison(
  terminal: Terminal,
  folder: string | undefined,
  options: CompareOptions,
): Promise<Analysis> {
  const { baseline, candidate, pair: pairs, margin, sameWork } = options;
  if (folder !== undefined && !baseline && !candidate)
    return (await import("../print-folder.js")).printFolder(terminal, folder, options);
  if (folder !== undefined || !baseline || !candidate) throw new InputError(HOW_TO_NAME_SIDES);
  const analysis = await compareFiles(baseline, candidate, {
    ...fileOptions(terminal, options),
    pairs,
    sameWork,
    thresholds: { margin },
  });
  printAnalysis(terminal, analysis, options.format);
  return analysis;
}

async function compare(terminal: Terminal, folder: string | undefined, options: CompareOptions): Promise<ExitCode> {
  const { comparison, sweeps, targets } = await printComparison(terminal, folder, options);
  if (!comparison && sweeps.length === 0) throw new InputError("its run.yaml has no variants to compare", folder);
  const missed = options.requireTarget && (targets.length > 0 ? targetFailure(targets) : NO_TARGET);
  if (missed) terminal.note(`--require-target: ${missed}.`);
  return gateExit(terminal, comparison, options.failOn) || (missed ? 1 : 0);
}

export function define({ command, terminal, finish }: Registry): void {
  readsCaptures(
    readsSides(
      command(
        "compare [folder]",
        "print an A/B of captures, one file a run, or of one data folder",
        "compare --baseline old-*.csv --candidate new-*.csv",
      ),
    ),
  )
    .option("--margin <percent>", "the change that counts as faster or slower (default: 2)", amount)
    .addOption(gateOption())
    .addOption(targetOption())
    .allowExcessArguments()
    .action(async (folder, options, { args }) => {
      if (args.length > 1) throw new InputError(HOW_TO_NAME_SIDES);
      finish(await compare(terminal, folder, options));
    });
}
