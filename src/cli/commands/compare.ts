import { emptyGate, type Gate, gateFailure } from "../../compare/gate.js";
import type { ExplicitPair } from "../../compare/pairing.js";
import type { Analysis } from "../../study/analysis.js";
import { compareFiles } from "../../study/compare-files.js";
import { InputError } from "../../support/errors.js";
import type { ExitCode } from "../main.js";
import type { Terminal } from "../terminal.js";
import { fileOptions, printAnalysis, type ReportOptions } from "./report.js";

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
    return (await import("./folder.js")).printFolder(terminal, folder, options);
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

export async function compare(
  terminal: Terminal,
  folder: string | undefined,
  options: CompareOptions,
): Promise<ExitCode> {
  const { comparison } = await printComparison(terminal, folder, options);
  if (!comparison) throw new InputError("its run.yaml has no variants to compare", folder);
  const failed = options.failOn && (emptyGate([comparison], options.failOn) ?? gateFailure(comparison, options.failOn));
  if (failed) terminal.note(`--fail-on ${options.failOn}: ${failed}.`);
  else if (options.failOn && comparison.verdict === "inconclusive")
    terminal.note("The result is inconclusive, which passes this gate. --fail-on inconclusive would not.");
  return failed ? 1 : 0;
}
