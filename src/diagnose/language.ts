import { identify, type Language } from "../identity/identify.js";
import type { Kernel } from "../model/kernel.js";
import type { Listing } from "./source/listing.js";

export type { Language };

export function languageOf({ name, block, metrics }: Kernel, listing: Listing | null, programs: string[]): Language {
  const ownFiles = listing?.sites.find(({ lines }) => lines.length > 0)?.lines.map(({ path }) => path) ?? [];
  return identify(name, { block, staticShared: metrics.staticShared, programs, ownFiles }).language;
}
