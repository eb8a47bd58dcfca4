const FORMS = {
  "stored-trace": /^\s*\{\s*"ncuDigestTrace"/,
  "pytorch-trace": /^\s*[[{][\s\S]*(?:"traceEvents"|"schemaVersion"|"deviceProperties"|"ph"\s*:\s*"[A-Za-z]")/,
  "nsys-sqlite": /^SQLite format 3\0/,
  "nsys-report": /^NVIDIA Tegra Profiler Report/,
};

export type TraceForm = keyof typeof FORMS;

/** Which kind of trace starts with this text, if any. The readers themselves are loaded only then. */
export function traceForm(start: string): TraceForm | undefined {
  return (Object.keys(FORMS) as TraceForm[]).find((form) => FORMS[form].test(start));
}
