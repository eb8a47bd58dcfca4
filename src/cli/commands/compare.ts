import { emptyGate, type Gate, gateFailure } from "../../compare/gate.js";
import type { ExplicitPair } from "../../compare/pair.js";
import type { Analysis } from "../../study/analysis.js";
import { compareFiles } from "../../study/compare-files.js";
import { InputError } from "../../support/errors.js";
import { amount } from "../arguments.js";
import type { ExitCode, Registry } from "../command.js";
import { gateOption, pairOption, readsCaptures } from "../options.js";
import { fileOptions, printAnalysis, type ReportOptions } from "../print-analysis.js";
import type { Terminal } from "../terminal.js";

interface CompareOptions extends ReportOptions {
  baseline?: string[];
  candidate?: string[];
  pair?: ExplicitPair[];
  margin?: number;
  sameWork?: boolean;
  failOn?: Gate;
}

async function printComparison(
  terminal: Terminal,
  folder: string | undefined,
  options: CompareOptions,
): Promise<Analysis> {
  const { baseline, candidate, pair: pairs, margin, sameWork } = options;
  if (folder !== undefined && !baseline && !candidate)
    return (await import("../print-folder.js")).printFolder(terminal, folder, options);
  if (folder !== undefined || !baseline || !candidate)
    throw new InputError("give both --baseline FILE... and --candidate FILE..., or else one data folder");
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
  const { comparison } = await printComparison(terminal, folder, options);
  if (!comparison) throw new InputError("its run.yaml has no variants to compare", folder);
  const failed = options.failOn && (emptyGate([comparison], options.failOn) ?? gateFailure(comparison, options.failOn));
  if (failed) terminal.note(`--fail-on ${options.failOn}: ${failed}.`);
  else if (options.failOn && comparison.verdict === "inconclusive")
    terminal.note("The result is inconclusive, which passes this gate. --fail-on inconclusive would not.");
  return failed ? 1 : 0;
}

export function define({ command, terminal, finish }: Registry): void {
  readsCaptures(
    command(
      "compare [folder]",
      "print an A/B of captures, one file a run, or of one data folder",
      "compare --baseline old-*.csv --candidate new-*.csv",
    ),
  )
    .option("--baseline <files...>", "the baseline's runs")
    .option("--candidate <files...>", "the candidate's runs")
    .addOption(pairOption())
    .option("--margin <percent>", "the change that counts as faster or slower (default: 2)", amount)
    .option("--same-work", "the sides do the same work, although their launch counts or grids differ")
    .addOption(gateOption())
    .action(async (folder, options) => finish(await compare(terminal, folder, options)));
}
