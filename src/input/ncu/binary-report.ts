import { once } from "node:events";
import { InputError, systemCode } from "../../support/errors.js";
import { EXPORT_COMMAND } from "../refusal.js";

/** One page of a saved report, as the user's own ncu prints it. */
export async function* exportedPage(
  absolutePath: string,
  page: "raw" | "source" | "session",
  more: string[] = [],
): AsyncGenerator<Uint8Array> {
  // On Windows ncu is a batch file, which Node cannot start by itself.
  const { default: spawn } = await import("cross-spawn");
  const options = ["--import", absolutePath, "--csv", "--page", page, "--print-units", "base", ...more];
  const ncu = spawn("ncu", options, { stdio: ["ignore", "pipe", "inherit"] });
  const failure = once(ncu, "close").then(
    ([status]) =>
      status !== 0 && `ncu could not read this report; it may be from a newer ncu. To see why, run: ${EXPORT_COMMAND}`,
    (error: unknown) =>
      `this is a binary ncu report, and ncu could not be started (${systemCode(error)}). ` +
      `Put ncu on the PATH, or export the report where it is installed: ${EXPORT_COMMAND}`,
  );
  try {
    yield* ncu.stdout ?? [];
    const reason = await failure;
    if (reason) throw new InputError(reason);
  } finally {
    ncu.kill();
  }
}
