// Parsing and compiling the bundle would be half of a small report's time, so V8's code cache is kept beside it.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type * as Program from "./main.js";

export const BUNDLE = "chunks/main.cjs";

/** A cache suits only the Node that made it. Any other Node finds none, and compiles as usual. */
export const CACHE = `chunks/main-${process.version}-${process.platform}-${process.arch}.cache`;

export function loadProgram(dist: string, require: NodeJS.Require): { program: typeof Program; script: Script } {
  const [filename, cache] = [join(dist, BUNDLE), join(dist, CACHE)];
  const source = `(function (module, require, __filename) {${readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData: existsSync(cache) ? readFileSync(cache) : undefined });
  const module = { exports: {} as typeof Program };
  script.runInThisContext()(module, require, filename);
  return { program: module.exports, script };
}
