import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { HELPER_NAMES, precompile } from "../src/pages/markdown/compiler.js";

/** The text of each built-in template, by name. */
export function templateSources(): Record<string, string> {
  const root = fileURLToPath(new URL("../templates", import.meta.url));
  const sources: Record<string, string> = {};
  for (const file of readdirSync(root, { recursive: true, encoding: "utf8" }).sort()) {
    const name = basename(file, ".hbs");
    if (!file.endsWith(".hbs")) continue;
    if (name in sources) throw new Error(`two templates are named ${name}.hbs`);
    sources[name] = readFileSync(join(root, file), "utf8").replaceAll("\r\n", "\n");
  }
  return sources;
}

/** Source positions and a fallback for old runtimes would be over half of the code. It runs the same with them left in. */
function trimmed(code: string): string {
  return code
    .replace(/,"loc":\{"start":\{[^}]*\},"end":\{[^}]*\}\}/g, "")
    .replace(/(?<=container\.lookupProperty) \|\| function\(parent, propertyName\) \{.*?return undefined\s*\}/gs, "");
}

function precompiled(): string {
  const entries = Object.entries(templateSources()).map(([name, source]) => {
    const code = trimmed(precompile(source));
    const helpers = HELPER_NAMES.filter((helper) => code.includes(JSON.stringify(helper)));
    return `${JSON.stringify(name)}: {code: () => (${code}), helpers: ${JSON.stringify(helpers)}}`;
  });
  return `export const builtIn = {${entries.join(",\n")}};`;
}

/** The built-in templates as JavaScript modules, so that no run pays for Handlebars' compiler. */
export const TEMPLATE_MODULES: Record<string, () => string> = {
  "virtual:templates": precompiled,
  "virtual:template-sources": () => `export const builtInSources = ${JSON.stringify(templateSources())};`,
};
