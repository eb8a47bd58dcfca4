import { occupancyReport } from "../../gpu/occupancy-report.js";
import { Templates } from "../../pages/markdown/templates.js";
import { bytes, capability, whole } from "../arguments.js";
import type { ExitCode, Registry } from "../command.js";
import { choice } from "../options.js";
import type { Terminal } from "../terminal.js";

interface OccupancyOptions {
  cc: string;
  threads: number;
  registers?: number;
  shared?: number;
  sms?: number;
  blocks?: number;
  format: "text" | "json";
}

function occupancy(terminal: Terminal, { format, shared, ...launch }: OccupancyOptions): ExitCode {
  const report = occupancyReport({ ...launch, sharedBytes: shared });
  terminal.print(
    format === "json"
      ? `${JSON.stringify(report, null, 2)}\n`
      : new Templates().render("occupancy", report).replace("&lt;", "<"),
  );
  return 0;
}

export function define({ command, terminal, finish }: Registry): void {
  command(
    "occupancy",
    "print theoretical occupancy, its limit and the next step",
    "occupancy --cc 8.9 --threads 128 --registers 114",
  )
    .requiredOption("--cc <version>", "compute capability", capability)
    .requiredOption("--threads <count>", "threads in a block", whole(1))
    .option("--registers <count>", "registers per thread", whole(1))
    .option("--shared <bytes>", "static plus dynamic shared memory per block, such as 49152 or 48K", bytes)
    .option("--sms <count>", "number of SMs, for the size of a wave", whole(1))
    .option("--blocks <count>", "blocks in the grid, for the number of waves", whole(1))
    .addOption(choice("--format <format>", "what to print", ["text", "json"], "text"))
    .action((options) => finish(occupancy(terminal, options)));
}
