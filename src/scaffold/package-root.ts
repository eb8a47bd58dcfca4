import { fileURLToPath } from "node:url";

/** Two folders up, from `src/scaffold/` and from `dist/chunks/` alike. */
export const PACKAGE_ROOT = fileURLToPath(new URL("../../", import.meta.url));
