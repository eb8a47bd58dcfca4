import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { precompile } from "../src/pages/markdown/compiler.js";
import { fingerprintOf } from "../src/pages/markdown/fingerprint.js";

export const TEMPLATES_MODULE = "virtual:templates";

const DECLARED_FIELD = /\b\w+(?=\??: )/g;

function filesBelow(folder: string, extension: string): { name: string; text: string }[] {
  const root = fileURLToPath(new URL(`../${folder}`, import.meta.url));
  return readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(extension))
    .sort()
    .map((file) => ({
      name: basename(file, extension),
      text: readFileSync(join(root, file), "utf8").replaceAll("\r\n", "\n"),
    }));
}

/** The built-in templates as a JavaScript module, so that no run pays for Handlebars' compiler. */
export function precompiledTemplates(): string {
  const templates = filesBelow("templates", ".hbs").map(({ name, text }) => ({ name, text, ...precompile(text) }));
  const twice = templates.find(({ name }, at) => templates.findIndex((other) => other.name === name) < at);
  if (twice) throw new Error(`two templates are named ${twice.name}.hbs`);
  const entries = templates.map(
    ({ name, text, code, fields }) =>
      `${JSON.stringify(name)}: {code: () => (${code}), fingerprint: "${fingerprintOf(text)}", fields: ${JSON.stringify(fields.join(" "))}}`,
  );
  const names = new Set([
    ...filesBelow("src", ".ts").flatMap(({ text }) => text.match(DECLARED_FIELD) ?? []),
    ...templates.flatMap(({ fields }) => fields.flatMap((field) => field.match(/[\w-]+/g) ?? [])),
  ]);
  return `export const builtIn = {${entries.join(",\n")}};\nexport const declaredNames = " ${[...names].join(" ")} ";`;
}
