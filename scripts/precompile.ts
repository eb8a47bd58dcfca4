import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import Handlebars from "handlebars";
import { COMPILE_OPTIONS } from "../src/render/compile-options.js";

export const TEMPLATES_MODULE = "virtual:templates";

// Source positions and a fallback for old runtimes are over half of Handlebars' output, and never used here.
const UNUSED =
  /,"loc":\{"start":\{[^}]*\},"end":\{[^}]*\}\}| \|\| function\(parent, propertyName\) \{[\s\S]*?return undefined\s*\}/g;

/** The built-in templates as a JavaScript module, so that no run pays for Handlebars' compiler. */
export function precompiledTemplates(): string {
  const folder = new URL("../templates/", import.meta.url);
  const entries = readdirSync(folder)
    .sort()
    .map((file) => {
      const source = readFileSync(new URL(file, folder), "utf8").replaceAll("\r\n", "\n");
      const code = String(Handlebars.precompile(source, COMPILE_OPTIONS)).replace(UNUSED, "");
      return `${JSON.stringify(basename(file, ".hbs"))}: ${code}`;
    });
  return `export default {${entries.join(",\n")}};`;
}
