import { statSync } from "node:fs";
import { analyseFiles } from "../../study/from-files.js";
import type { ExitCode, Registry } from "../command.js";
import { readsCaptures } from "../options.js";
import { fileOptions, printAnalysis, type ReportOptions } from "../print-analysis.js";
import type { Terminal } from "../terminal.js";

async function report(terminal: Terminal, files: string[], options: ReportOptions): Promise<ExitCode> {
  const [first = "", second] = files;
  if (second === undefined && statSync(first, { throwIfNoEntry: false })?.isDirectory()) {
    await (await import("../print-folder.js")).printFolder(terminal, first, options);
  } else {
    printAnalysis(terminal, await analyseFiles({ "": files }, fileOptions(terminal, options)), options.format);
  }
  return 0;
}

export function define({ command, terminal, finish }: Registry): void {
  readsCaptures(
    command(
      "report <files...>",
      "print a digest of captures, or of one data folder; - is standard input",
      "report capture.csv",
    ),
  ).action(async (files, options) => finish(await report(terminal, files, options)));
}
