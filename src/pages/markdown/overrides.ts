import { posix } from "node:path";
import type { Project } from "../../project/config.js";
import type { ProjectFiles } from "../../project/files.js";
import { templatesBelow } from "../../project/template-files.js";
import { InputError } from "../../support/errors.js";
import { suggest } from "../../support/suggest.js";
import type { TemplateFile } from "./check-fields.js";
import { Templates } from "./templates.js";

function templatesByName(files: ProjectFiles, folder: string): Map<string, TemplateFile> {
  const found = new Map<string, TemplateFile>();
  for (const path of templatesBelow(files, folder)) {
    const name = posix.basename(path, ".hbs");
    if (found.has(name)) throw new InputError(`${found.get(name)?.path} has the same name. Keep one of the two.`, path);
    found.set(name, { path, source: files.text(path) });
  }
  return found;
}

/** The built-in templates, each replaced by the project's file of the same name, in any subfolder, if there is one. */
export async function projectTemplates({
  files,
  config,
}: Project): Promise<{ templates: Templates; warnings: InputError[] }> {
  const own = templatesByName(files, config.templates);
  const { builtInSources = {} } = own.size > 0 ? await import("virtual:template-sources") : {};
  for (const [name, { source }] of own) if (builtInSources[name] === source) own.delete(name);
  if (own.size === 0) return { templates: new Templates(), warnings: [] };
  // These are large, and only a project with wording of its own needs them.
  const [{ compile }, { checkFields }] = await Promise.all([import("./compiler.js"), import("./check-fields.js")]);
  const builtIn = Object.entries(builtInSources).map(([name, source]) => [name, { path: "", source }] as const);
  const { faults, unused } = checkFields(new Map([...builtIn, ...own]));
  const fault = faults.find(({ file }) => file);
  const advice = "If this is a copy of an older built-in template, copy it again.";
  if (fault) throw new InputError(`${fault.reason} ${advice}`, fault.file, fault.line);
  const known = builtIn.map(([name]) => `${name}.hbs`).filter((file) => !own.has(posix.basename(file, ".hbs")));
  return {
    templates: new Templates(
      new Map([...own].map(([name, { path, source }]) => [name, { path, render: compile(source) }])),
    ),
    warnings: [...own]
      .filter(([name]) => unused.includes(name))
      .map(([name, { path }]) => new InputError(`no page uses this template.${suggest(`${name}.hbs`, known)}`, path)),
  };
}
