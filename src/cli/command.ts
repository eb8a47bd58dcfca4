import type { Command } from "commander";
import type { Terminal } from "./terminal.js";

/** 0 done; 1 a check or a requested gate failed; 2 bad input or usage; 130 interrupted. */
export type ExitCode = 0 | 1 | 2 | 130;

/** What a command's file is given to define itself with. */
export interface Registry {
  terminal: Terminal;
  /** The whole command line, with what follows `--`. */
  argv: string[];
  command(usage: string, description: string, ...examples: string[]): Command;
  finish(code: ExitCode): void;
}
