import { posix } from "node:path";
import type { Project } from "../project/config.js";
import { InputError } from "../support/errors.js";
import { suggest } from "../support/suggest.js";
import { COMPILE_OPTIONS } from "./compile-options.js";
import { type Override, TEMPLATE_NAMES, Templates } from "./templates.js";

/** The built-in templates, each replaced by the project's file of the same name if there is one. */
export async function projectTemplates({
  files,
  config,
}: Project): Promise<{ templates: Templates; warnings: InputError[] }> {
  const paths = files
    .list(config.templates)
    .filter(({ name }) => name.endsWith(".hbs"))
    .map(({ name }) => posix.join(config.templates, name));
  if (paths.length === 0) return { templates: new Templates(), warnings: [] };
  // The compiler is large, and only a project with templates of its own needs it.
  const { default: Handlebars } = await import("handlebars");
  const sources = paths.map((path) => ({ path, name: posix.basename(path, ".hbs"), source: files.text(path) }));
  const overrides = new Map(
    sources.map(({ path, name, source }): [string, Override] => [
      name,
      { path, render: Handlebars.compile(source, COMPILE_OPTIONS) },
    ]),
  );
  const warnings = sources
    .filter(({ name }) => !TEMPLATE_NAMES.includes(name) && !sources.some(({ source }) => source.includes(`"${name}"`)))
    .map(
      ({ path, name }) =>
        new InputError(
          `no page uses this template.${suggest(
            `${name}.hbs`,
            TEMPLATE_NAMES.map((known) => `${known}.hbs`),
          )}`,
          path,
        ),
    );
  return { templates: new Templates(overrides), warnings };
}
