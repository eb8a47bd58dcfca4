import { createHash } from "node:crypto";

/** Pages store these and later releases check them, so the way it is made must never change. */
export function fingerprintOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}
