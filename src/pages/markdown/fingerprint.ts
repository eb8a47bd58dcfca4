import { createHash } from "node:crypto";

/** Tells an unchanged copy of a built-in template, without the program holding its text. */
export function fingerprintOf(source: string): string {
  return createHash("sha256").update(source).digest("base64url");
}
