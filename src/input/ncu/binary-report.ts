import { once } from "node:events";
import { InputError, systemCode } from "../../support/errors.js";
import { EXPORT_COMMAND } from "../refusal.js";

/** One page of a saved report, as the user's own ncu prints it. */
export async function* exportedPage(
  absolutePath: string,
  page: "raw" | "source" | "session",
  more: string[] = [],
): AsyncGenerator<Uint8Array> {
  const { spawn } = await import("node:child_process");
  const options = ["--import", absolutePath, "--csv", "--page", page, "--print-units", "base", ...more];
  const ncu = spawn("ncu", options, { stdio: ["ignore", "pipe", "inherit"] });
  try {
    await once(ncu, "spawn");
  } catch (error) {
    throw new InputError(
      `this is a binary ncu report, and ncu could not be started (${systemCode(error)}). ` +
        `Put ncu on the PATH, or export the report where it is installed: ${EXPORT_COMMAND}`,
    );
  }
  const closed = once(ncu, "close");
  try {
    yield* ncu.stdout;
    const [status] = await closed;
    if (status !== 0) {
      throw new InputError(
        `ncu could not read this report; it may be from a newer ncu. To see why, run: ${EXPORT_COMMAND}`,
      );
    }
  } finally {
    ncu.kill();
  }
}
