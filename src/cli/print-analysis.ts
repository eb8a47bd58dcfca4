import { renderAnalysis } from "../pages/markdown/page.js";
import type { Analysis } from "../study/analysis.js";
import type { FileOptions } from "../study/from-files.js";
import { analysisJson } from "../study/json.js";
import type { Terminal } from "./terminal.js";

export interface ReportOptions extends Pick<FileOptions, "cc" | "sms" | "decimal"> {
  format: "md" | "json";
  column?: string[];
}

export function fileOptions(terminal: Terminal, options: ReportOptions): FileOptions {
  return { ...options, columns: options.column, onProgress: terminal.progress() };
}

export function printAnalysis(terminal: Terminal, analysis: Analysis, format: ReportOptions["format"]): void {
  terminal.print(format === "json" ? `${JSON.stringify(analysisJson(analysis), null, 2)}\n` : renderAnalysis(analysis));
}
