import type { Comparison } from "../compare/compare.js";
import { emptyGate, type Gate, gateFailure } from "../compare/gate.js";
import type { ExitCode } from "./command.js";
import type { Terminal } from "./terminal.js";

/** Says why a comparison fails the gate that was asked for, if it does. */
export function gateExit(terminal: Terminal, comparison: Comparison | null, gate: Gate | undefined): ExitCode {
  const failed =
    gate && (emptyGate(comparison ? [comparison] : [], gate) ?? (comparison && gateFailure(comparison, gate)));
  if (failed) terminal.note(`--fail-on ${gate}: ${failed}.`);
  else if (gate && comparison?.verdict === "inconclusive")
    terminal.note("The result is inconclusive, which passes this gate. --fail-on inconclusive would not.");
  return failed ? 1 : 0;
}
