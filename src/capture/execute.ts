import { once } from "node:events";
import spawn from "cross-spawn";
import { InputError, systemCode } from "../support/errors.js";
import { BROKEN_LINE } from "./printed-figures.js";
import { killAll, withDescendants } from "./process-tree.js";

export interface Execution {
  /** Null for success; else how it ended. */
  failure: string | null;
  /** Its watch stopped it. */
  wasStopped: boolean;
  /** The end of its standard output and error, after any earlier lines that may fail a score. */
  output: string;
  seconds: number;
}

export interface Supervision {
  signal: AbortSignal;
  /** Is called now and then while the program runs. A reason that it gives stops the program, and is its failure. */
  watch?(now: { seconds: number; printed: number }): string | undefined;
}

const KEPT_CHARACTERS = 1 << 20;
const WATCH_MS = 250;
/** A profiler that hangs may not answer Ctrl-C. */
const GRACE_MS = 5000;

/** Runs a program until it ends or is stopped. No argument is read by a shell, even for a batch file on Windows. */
export async function execute([program = "", ...args]: string[], { signal, watch }: Supervision): Promise<Execution> {
  const started = performance.now();
  const seconds = (): number => (performance.now() - started) / 1000;
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  const streams = [child.stdout, child.stderr];
  let [earlier, output, printed] = ["", "", 0];
  let stoppedFor: string | undefined;
  let family: number[] = [];
  let deadline: NodeJS.Timeout | undefined;
  const stop = (): boolean => child.kill("SIGINT");
  for (const stream of streams) {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      output += text;
      printed += text.length;
      if (output.length < 2 * KEPT_CHARACTERS) return;
      const cut = output.lastIndexOf("\n", KEPT_CHARACTERS) + 1 || KEPT_CHARACTERS;
      const kept = output
        .slice(0, cut)
        .split("\n")
        .filter((line) => BROKEN_LINE.test(line));
      if (earlier.length < KEPT_CHARACTERS) earlier += kept.map((line) => `${line}\n`).join("");
      output = output.slice(cut);
    });
  }
  const watcher = setInterval(() => {
    if (stoppedFor) return;
    stoppedFor = watch?.({ seconds: seconds(), printed });
    if (!stoppedFor) return;
    family = withDescendants(child.pid);
    stop();
    deadline = setTimeout(() => {
      killAll(family);
      for (const stream of streams) stream?.destroy();
    }, GRACE_MS);
  }, WATCH_MS);
  signal.addEventListener("abort", stop);
  try {
    const [status, killedBy] = await once(child, "close");
    const failure = status === 0 ? null : killedBy ? `was killed by ${killedBy}` : `exited with ${status}`;
    return {
      failure: stoppedFor ?? failure,
      wasStopped: Boolean(stoppedFor),
      output: earlier + output,
      seconds: seconds(),
    };
  } catch (error) {
    throw new InputError(
      `${program} could not be started (${systemCode(error)}). Check its path, and that it is executable.`,
    );
  } finally {
    clearInterval(watcher);
    clearTimeout(deadline);
    killAll(family);
    signal.removeEventListener("abort", stop);
  }
}
