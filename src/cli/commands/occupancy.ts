import { occupancyReport } from "../../gpu/occupancy-report.js";
import { Templates } from "../../pages/markdown/templates.js";
import type { ExitCode } from "../main.js";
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

export function occupancy(terminal: Terminal, { format, shared, ...launch }: OccupancyOptions): ExitCode {
  const report = occupancyReport({ ...launch, sharedBytes: shared });
  terminal.print(
    format === "json"
      ? `${JSON.stringify(report, null, 2)}\n`
      : new Templates().render("occupancy", report).replace("&lt;", "<"),
  );
  return 0;
}
