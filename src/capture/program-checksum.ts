import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import type { CaptureOrder } from "./plan/order.js";
import { filled, programAt } from "./plan/placeholders.js";
import type { Step } from "./plan/steps.js";
import { reproducer } from "./reproducer.js";

/** Other files that a command names may be its output, which differs from run to run. */
export const SOURCE_FILE =
  /\.(?:cu[hf]?|[ch](?:c|pp|xx)?|inl|ptx|py|jl|rs|f\d*|sh|cmake)$|(?:^|\/)(?:Makefile|CMakeLists\.txt)$/i;

/** How run.yaml names one variant on one workload, under `programs`. Unprofiled runs may have a command of their own. */
export function checksumKey({ kind, variant, workload }: Step): string {
  return [variant, workload, kind === "unprofiled" && "unprofiled"].filter(Boolean).join("-") || "all";
}

/**
 * A checksum of what a step runs: its arguments, its program, and the source files among them. A program that `--build`
 * makes is known by its build instead, since nvcc does not write the same bytes twice.
 */
export function programChecksum({ command, variant }: Step, { builds, variants }: CaptureOrder): string {
  const own = variants.filter(({ name }) => name === variant);
  const words = [...own.flatMap((one) => builds.flatMap((build) => filled(build, one))), ...command];
  const program = builds.length === 0 ? command[programAt(command)] : undefined;
  const code = words.filter(
    (word) =>
      (word === program ? /[\\/]/.test(word) : SOURCE_FILE.test(word)) &&
      statSync(word, { throwIfNoEntry: false })?.isFile(),
  );
  // Secrets are left out, or they could be guessed against the checksum.
  const hash = createHash("sha256").update(reproducer(words.filter((word) => !code.includes(word))));
  for (const file of code) hash.update(readFileSync(file));
  return hash.digest("hex").slice(0, 16);
}
