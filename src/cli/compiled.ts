// Parsing and compiling would be half of a small report's time. So each command loads only its own chunks of the
// program, and V8's code cache is kept beside each.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { remember } from "../support/collections.js";
import type * as Program from "./main.js";

export const CHUNKS = "program";

/** A cache suits only the Node that made it. Any other Node finds none, and compiles as usual. */
export function cacheOf(chunk: string): string {
  return `${chunk}.${process.version}-${process.platform}-${process.arch}.cache`;
}

/** A chunk is a CommonJS module that is already wrapped in its function. */
export function loadProgram(
  dist: string,
  require: NodeJS.Require,
): { program: typeof Program; scripts: Map<string, Script> } {
  const scripts = new Map<string, Script>();
  const modules = new Map<string, unknown>();
  const load = (name: string): unknown =>
    remember(modules, name, () => {
      if (!name.startsWith("./")) return require(name);
      const filename = join(dist, CHUNKS, name);
      const cachedData = existsSync(cacheOf(filename)) ? readFileSync(cacheOf(filename)) : undefined;
      const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
      const module = { exports: {} };
      scripts.set(filename, script);
      script.runInThisContext()(module, load, filename);
      return module.exports;
    });
  return { program: load("./main.js") as typeof Program, scripts };
}
