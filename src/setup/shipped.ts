import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "./package-root.js";

/** One of this package's own files, which `init` hands on. */
export function shipped(path: string): string {
  return readFileSync(join(PACKAGE_ROOT, path), "utf8");
}
