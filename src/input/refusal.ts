import { clip } from "../support/text.js";
import type { ProfilerLog } from "./log.js";

export const EXPORT_COMMAND = "ncu --import REPORT.ncu-rep --csv --page raw > capture.csv";

const LOG_REMEDIES: [RegExp, string][] = [
  [
    /ERR_NVGPUCTRPERM/,
    "ncu had no permission to read the GPU's performance counters (ERR_NVGPUCTRPERM). Run it as an administrator, or allow access: https://developer.nvidia.com/ERR_NVGPUCTRPERM",
  ],
  [
    /Failed to find metric/,
    "ncu was asked for an unknown metric. Correct --metrics; ncu --query-metrics lists the names for this GPU.",
  ],
  [
    /No kernels were profiled/i,
    "no kernels were profiled. Check that the program launches some, and that --kernel-name and --launch-skip match them.",
  ],
  [
    /application returned an error code/,
    "the program failed before any kernel was profiled. Run it without ncu first.",
  ],
];

const CONTENT_REMEDIES: [RegExp, string][] = [
  [
    /^"?(?:#|Address|Line No)"?[,;\t].*"?Source"?[,;\t]|^Address +Source /m,
    `this is ncu's source page, which has no figures per launch. Export the raw page: ${EXPORT_COMMAND}`,
  ],
  [
    /Launch Attribute|Session Attribute/,
    `this is ncu's session page, which has no launches. Export the raw page: ${EXPORT_COMMAND}`,
  ],
  [/^version https:\/\/git-lfs/, "this is a Git LFS pointer, not the capture. Run git lfs pull."],
  [/^PK/, "this is a workbook or a zip archive. Save the sheet as CSV, or unpack the archive."],
  [/\0/, "this is not text, or is UTF-16 without a byte-order mark. Save it as UTF-8."],
  [
    /Num Calls|Total Time \(/,
    "this nsys table is not a kernel summary. Use: nsys stats --report cuda_gpu_kern_sum --format csv",
  ],
  [
    /Metric Description|Event Name/,
    "this is nvprof's metric table, which has no times. Use: nvprof --print-gpu-trace --csv",
  ],
];

function remedy(table: [RegExp, string][], text: string): string | undefined {
  return table.find(([pattern]) => pattern.test(text))?.[1];
}

/** Why a file gave no launches, and the way out. `start` is its first few lines. */
export function refusalReason(log: ProfilerLog, start: string, hadHeader: boolean): string {
  const messages = log.notices();
  const said = (messages.find(({ level }) => level === "error") ?? messages[0])?.text;
  const fromLog = remedy(LOG_REMEDIES, messages.map(({ text }) => text).join("\n"));
  const quote = said === undefined ? "" : `\n  The profiler said: ${said}`;
  if (fromLog) return fromLog + quote;
  if (hadHeader) return `the table has a header but no kernel launches. Profile the program again.${quote}`;
  if (start.trim() === "")
    return "the file is empty. Collect a capture with: ncu --csv --page raw --log-file capture.csv ./app";
  const fromContent = remedy(CONTENT_REMEDIES, start);
  if (fromContent) return fromContent;
  if (log.seen)
    return `this is a profiler log with no table. If ncu saved a report, export it: ${EXPORT_COMMAND}${quote}`;
  return (
    `no profiler table found; the file starts with ${JSON.stringify(clip(start.trim().split("\n")[0] ?? "", 60))}. ` +
    'A capture has a header with "Kernel Name", as from: ncu --csv --page raw ./app'
  );
}
