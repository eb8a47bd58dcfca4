import { InputError } from "../support/errors.js";
import { clip } from "../support/text.js";
import type { ProfilerLog } from "./log.js";

export const EXPORT_COMMAND = "ncu --import REPORT.ncu-rep --csv --page raw > capture.csv";

export const NSYS_COMMAND = "nsys stats --report cuda_gpu_kern_sum --format csv REPORT.nsys-rep";
export const USE_THE_ORIGINAL = "Use the file as the profiler wrote it, best as CSV.";
const PROFILE_COMMAND = "ncu --csv --page raw --log-file capture.csv";
const NVPROF_COMMAND = "nvprof --print-gpu-trace --csv --log-file capture.csv";

export function cutOff(): InputError {
  return new InputError("the file is cut off in the middle of this row. Copy it again, or repeat the capture.");
}

export function tooManyCells(): InputError {
  return new InputError("this row has more cells than the header. A cell with a comma in it has lost its quotes.");
}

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
    /child processes requires/,
    "no kernels were profiled. If a script or another child process launches them, add --target-processes all. Also check that --kernel-name and --launch-skip match them.",
  ],
  [
    /not supported on devices with compute capability|Skipping profiling on device/,
    `this profiler does not support the GPU. From compute capability 7.5 on, use: ${PROFILE_COMMAND} ./app. Before 7.0, use: ${NVPROF_COMMAND} ./app`,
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
    /Launch Attribute|Session Attribute/,
    `this is ncu's session page, which has no launches. Export the raw page: ${EXPORT_COMMAND}`,
  ],
  [/^version https:\/\/git-lfs/, "this is a Git LFS pointer, not the capture. Run git lfs pull."],
  [
    /^command,mean,stddev,median|^Benchmark \d+: |^Run on \(\d+ X |^name,iterations,real_time|^Benchmark,Device,Device Name|^-+ benchmark.*: \d+ tests -/m,
    "this is a benchmark tool's table, and only its JSON is read. Use hyperfine's --export-json, Google Benchmark's --benchmark_out, pytest's --benchmark-json or nvbench's --json.",
  ],
  [/^PK/, "this is a workbook or a zip archive. Save the sheet as CSV, or unpack the archive."],
  [/\0/, "this is not text, or is UTF-16 without a byte-order mark. Save it as UTF-8."],
  [
    /does not contain (?:CUDA kernel|GPU trace) data/,
    "nsys recorded no CUDA kernels. Check that the program launches some, and profile it with: nsys profile --trace cuda ./app",
  ],
  [
    /Self (?:CPU|CUDA)\b.*(?:total|# of Calls)/,
    `this is a table of the PyTorch profiler, which lists operators and their kernels together. Give its trace instead: profiler.export_chrome_trace("trace.json")`,
  ],
  [
    /TotalDurationNs|\bBeginNs\b|Dispatch_Id.*Kernel_Name|Kernel_Name.*Start_Timestamp|\bKernelName\b.*\bgpu-id/i,
    `this is from rocprof, AMD's profiler, and only NVIDIA's are read. On an NVIDIA GPU, use: ${PROFILE_COMMAND} ./app`,
  ],
  [
    /(?:Total Time|Time ?\(%\)).*\bInstances\b(?!.*(?:Name|Range|Operation))/,
    `this nsys table is wrapped or cut off before its column of names. Use: ${NSYS_COMMAND}`,
  ],
  [
    /Num Calls|Total Time ?\(|Total \(Mi?B\)|CorrID|Executing '\w+' stats report/,
    `this nsys output has no table of kernels. Use: ${NSYS_COMMAND}`,
  ],
  [
    /Metric Description|Event Name|Device\W+Context\W+Stream\W+Kernel/,
    `this is nvprof's metric table, which has no times. Use: ${NVPROF_COMMAND} ./app`,
  ],
  [
    /GPU activities:|Time\(%\) +Time +Calls|Start +Duration +(?:Name|Grid Size)/,
    `this nvprof output has no whole table of kernels with its header. Use: ${NVPROF_COMMAND} ./app`,
  ],
  [
    /^\s*(?:Duration|SM Frequency|Achieved Occupancy|\w+__[\w.]+) {2,}.*\d\s*$/m,
    "these are rows of ncu's text page, and the kernel line is missing. Include everything from the line with the kernel's name.",
  ],
];

function remedy(table: [RegExp, string][], text: string): string | undefined {
  return table.find(([pattern]) => pattern.test(text))?.[1];
}

/** Why a file gave no launches, and the way out. `start` is its first text, without headers. */
export function refusalReason(log: ProfilerLog, start: string, hadHeader: boolean): string {
  const messages = log.messages();
  const said = (messages.find(({ level }) => level === "error") ?? messages[0])?.text;
  const fromLog = remedy(LOG_REMEDIES, messages.map(({ text }) => text).join("\n"));
  const quote = said === undefined ? "" : `\n  The profiler said: ${said}`;
  if (fromLog) return fromLog + quote;
  if (log.unreadTable) return log.unreadTable;
  if (start.trim() === "" && !log.seen && !hadHeader)
    return `the file is empty. Collect a capture with: ${PROFILE_COMMAND} ./app`;
  const fromContent = remedy(CONTENT_REMEDIES, start);
  if (fromContent) return fromContent;
  if (hadHeader) return `the table has a header but no kernel launches. Profile the program again.${quote}`;
  if (log.seen)
    return `this is a profiler log with no table. If ncu saved a report, export it: ${EXPORT_COMMAND}${quote}`;
  return (
    `no profiler table found; the file starts with ${JSON.stringify(clip(start.trim().split("\n")[0] ?? "", 60))}. ` +
    'A capture has a header with "Kernel Name", as from: ncu --csv --page raw ./app'
  );
}
