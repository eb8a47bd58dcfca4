import { once } from "node:events";
import spawn from "cross-spawn";
import { InputError, systemCode } from "../support/errors.js";

export interface Execution {
  /** Null for success; else how it ended. */
  failure: string | null;
  /** The end of its standard output and error, after any earlier lines that were to be kept. */
  output: string;
  seconds: number;
}

const KEPT_CHARACTERS = 1 << 20;

/** Runs a program until it ends or `signal` stops it. No argument is read by a shell, even for a batch file on Windows. */
export async function execute(
  [program = "", ...args]: string[],
  signal: AbortSignal,
  keptLines: RegExp,
): Promise<Execution> {
  const started = performance.now();
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  const stop = (): boolean => child.kill("SIGINT");
  let [earlier, output] = ["", ""];
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      output += text;
      if (output.length < 2 * KEPT_CHARACTERS) return;
      const cut = output.lastIndexOf("\n", KEPT_CHARACTERS) + 1 || KEPT_CHARACTERS;
      const kept = output
        .slice(0, cut)
        .split("\n")
        .filter((line) => keptLines.test(line));
      if (earlier.length < KEPT_CHARACTERS) earlier += kept.map((line) => `${line}\n`).join("");
      output = output.slice(cut);
    });
  }
  signal.addEventListener("abort", stop);
  try {
    const [status, killedBy] = await once(child, "close");
    const failure = status === 0 ? null : killedBy ? `was killed by ${killedBy}` : `exited with ${status}`;
    return { failure, output: earlier + output, seconds: (performance.now() - started) / 1000 };
  } catch (error) {
    throw new InputError(
      `${program} could not be started (${systemCode(error)}). Check its path, and that it is executable.`,
    );
  } finally {
    signal.removeEventListener("abort", stop);
  }
}
