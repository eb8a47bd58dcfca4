import { statSync } from "node:fs";
import { digestOf } from "../../pages/digest.js";
import { renderDigest } from "../../pages/markdown/page.js";
import { Templates } from "../../pages/markdown/templates.js";
import type { Analysis } from "../../study/analysis.js";
import { analyseFiles, type FileOptions } from "../../study/from-files.js";
import { analysisJson } from "../../study/json.js";
import type { ExitCode } from "../main.js";
import type { Terminal } from "../terminal.js";

export interface ReportOptions extends Pick<FileOptions, "cc" | "sms" | "decimal"> {
  format: "md" | "json";
  column?: string[];
}

export function fileOptions(terminal: Terminal, options: ReportOptions): FileOptions {
  return { ...options, columns: options.column, onProgress: terminal.progress() };
}

export function printAnalysis(terminal: Terminal, analysis: Analysis, format: ReportOptions["format"]): void {
  terminal.print(
    format === "json"
      ? `${JSON.stringify(analysisJson(analysis), null, 2)}\n`
      : renderDigest(digestOf(analysis), new Templates()),
  );
}

export async function report(terminal: Terminal, files: string[], options: ReportOptions): Promise<ExitCode> {
  const [first = "", second] = files;
  if (second === undefined && statSync(first, { throwIfNoEntry: false })?.isDirectory()) {
    await (await import("./folder.js")).printFolder(terminal, first, options);
  } else {
    printAnalysis(terminal, await analyseFiles({ "": files }, fileOptions(terminal, options)), options.format);
  }
  return 0;
}
