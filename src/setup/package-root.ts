import { resolve } from "node:path";

/** Two folders above this file's own, from `src/setup/` and from the folders in `dist/` alike. */
export const PACKAGE_ROOT = resolve(import.meta.filename, "../../..");
