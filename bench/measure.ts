import { spawnSync } from "node:child_process";

export interface Job {
  argv: string[];
  cwd?: string;
  /** Runs before each measurement, outside it. */
  prepare?(): void;
}

// Prints the process's own peak memory as it exits. On Linux, `resourceUsage` would report its parent's.
const PEAK_MEMORY = `data:text/javascript,${encodeURIComponent(`import fs from "node:fs";
process.on("exit", () => console.error("peak", fs.existsSync("/proc/self/status")
  ? /VmHWM:\\s*(\\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))[1] : process.resourceUsage().maxRSS));`)}`;

// Node reads these certificates as it starts, which would flatter every ratio against `node -e 0`.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

function run({ argv: [program = "", ...args], cwd, prepare }: Job): { seconds: number; stderr: string } {
  prepare?.();
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    cwd,
    env,
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${[program, ...args].join(" ").slice(0, 200)} failed: ${stderr}`);
  return { seconds: (performance.now() - start) / 1000, stderr };
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** Whole processes, in turns, so that both meet the same load on the machine. */
export function sideBySide(ours: Job, reference: Job): { seconds: number; ratio: number; megabytes: number } {
  const { stderr, seconds: first } = run({
    ...ours,
    argv: [process.execPath, "--import", PEAK_MEMORY, ...ours.argv.slice(1)],
  });
  const pairs = first < 0.2 ? 21 : first < 1 ? 7 : 3;
  const times = Array.from({ length: pairs }, () => [run(ours).seconds, run(reference).seconds] as const);
  return {
    seconds: median(times.map(([seconds]) => seconds)),
    ratio: median(times.map(([seconds, other]) => seconds / other)),
    megabytes: Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024,
  };
}
