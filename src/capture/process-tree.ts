// A profiled program outlives a profiler that is killed, and would keep the GPU.
import spawn from "cross-spawn";

/** A process and all that it has started. Without `ps`, as on Windows, only itself. */
export function withDescendants(root: number | undefined): number[] {
  const table = spawn.sync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).stdout ?? "";
  const rows = table.split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  const below = (parent: number): number[] => [
    parent,
    ...rows.flatMap(([pid = 0, ppid]) => (ppid === parent ? below(pid) : [])),
  ];
  return root === undefined ? [] : below(root);
}

export function killAll(pids: number[]): void {
  for (const pid of pids) {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
  }
}
