import { styleText } from "node:util";
import type { Progress } from "../study/from-files.js";
import type { InputError } from "../support/errors.js";

/** Where the command line writes, so that tests can run it in process. */
export interface Streams {
  out(text: string): void;
  err(text: string): void;
  /** Standard error is a terminal. Colour and progress appear only there. */
  interactive: boolean;
  env: NodeJS.ProcessEnv;
}

const CLEAR_LINE = "\r\x1b[K";
const QUIET_MS = 500;

/** Messages quote other people's files, which must not steer the terminal or a CI runner. */
function harmless(text: string): string {
  return text
    .replace(/[^\P{Cc}\n\t]/gu, "?")
    .replace(/^(\s*):(?=:)/gm, "$1: ")
    .replaceAll("##[", "## [");
}

function commandText(text: string): string {
  return text.replaceAll("%", "%25").replaceAll("\r", "%0D").replaceAll("\n", "%0A");
}

export class Terminal {
  private hasStatus = false;

  constructor(readonly streams: Streams) {}

  /** The command's result, exactly. */
  print(text: string): void {
    this.status("");
    this.streams.out(text);
  }

  say(line: string): void {
    this.print(`${harmless(line)}\n`);
  }

  /** A line on standard error that is no fault. */
  note(line: string): void {
    this.status("");
    this.streams.err(`${harmless(line)}\n`);
  }

  problem(level: "error" | "warning", { message, reason, file, line }: InputError): void {
    const { interactive, env } = this.streams;
    const label = interactive && !env.NO_COLOR ? styleText(level === "error" ? "red" : "yellow", level) : level;
    this.status("");
    this.streams.err(`${label}: ${harmless(message)}\n`);
    if (env.GITHUB_ACTIONS !== "true" || file === undefined) return;
    const place = commandText(file).replaceAll(":", "%3A").replaceAll(",", "%2C");
    this.streams.err(`::${level} file=${place},line=${line ?? 1}::${commandText(reason)}\n`);
  }

  /** A passing line, which the next output replaces. */
  status(text: string): void {
    if (this.streams.interactive && (text !== "" || this.hasStatus)) this.streams.err(CLEAR_LINE + harmless(text));
    this.hasStatus = text !== "";
  }

  /** Shows how far a file is read, once reading has taken long enough to wonder. */
  progress(): Progress | undefined {
    if (!this.streams.interactive) return undefined;
    let next = performance.now() + QUIET_MS;
    return (file, fraction) => {
      if (performance.now() < next) return;
      next = performance.now() + 100;
      this.status(`Reading ${file.slice(-60)}${fraction <= 1 ? ` ${Math.floor(100 * fraction)}%` : ""}`);
    };
  }
}
