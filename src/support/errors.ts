/** A fault in what the user gave us. The command line prints it without a stack and exits with 2. */
export class InputError extends Error {
  override readonly name = "InputError";

  constructor(
    readonly reason: string,
    readonly file?: string,
    readonly line?: number,
  ) {
    super(file === undefined ? reason : `${file}${line === undefined ? "" : `:${line}`}: ${reason}`);
  }
}

const SYSTEM_REASONS: Record<string, string> = {
  ENOENT: "no such file",
  EISDIR: "this is a folder, not a file",
  ENOTDIR: "part of this path is a file, not a folder",
  EACCES: "permission denied",
  Z_BUF_ERROR: "the gzip data is cut off; copy or compress the file again",
  Z_DATA_ERROR: "the gzip data is damaged; copy or compress the file again",
};

export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** Names the file in an input or system error. Anything else is our own bug and is thrown on. */
export function asInputError(error: unknown, file: string, line?: number): InputError {
  if (error instanceof InputError) {
    return error.file === undefined ? new InputError(error.reason, file, error.line ?? line) : error;
  }
  const code = systemCode(error);
  if (code === undefined || !(error instanceof Error && "errno" in error)) throw error;
  return new InputError(SYSTEM_REASONS[code] ?? `cannot be used (${code})`, file);
}
