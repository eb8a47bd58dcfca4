import type { Kernel } from "../model/kernel.js";
import type { Listing } from "./source/listing.js";

/** What the kernel is written in, which decides the words of the advice. */
export type Language = "cuda" | "triton";

/** A Triton kernel has a bare name, one-dimensional blocks of whole warps, and only dynamic shared memory. */
export function languageOf({ name, block, metrics }: Kernel, listing: Listing | null, programs: string[]): Language {
  if (!/^\w+$/.test(name) || name.startsWith("_Z")) return "cuda";
  const path = listing?.sites.find(({ lines }) => lines.length > 0)?.lines[0]?.path;
  if (path !== undefined) return path.endsWith(".py") ? "triton" : "cuda";
  const [threads = 0, ...rest] = block ?? [];
  const isShaped =
    Number.isInteger(Math.log2(threads / 32)) && rest.every((size) => size === 1) && !metrics.staticShared;
  return name.startsWith("triton_") || (isShaped && programs.some((program) => program.startsWith("python")))
    ? "triton"
    : "cuda";
}
