import { posix } from "node:path";
import { builtIn } from "virtual:templates";
import type { Project } from "../../project/config.js";
import type { ProjectFiles } from "../../project/files.js";
import { InputError } from "../../support/errors.js";
import { suggest } from "../../support/suggest.js";
import { fingerprintOf } from "./fingerprint.js";
import { type OwnTemplate, Templates } from "./templates.js";

interface TemplateFile {
  name: string;
  path: string;
  source: string;
}

function templatesBelow(files: ProjectFiles, folder: string): TemplateFile[] {
  return files.list(folder).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    if (entry.isDirectory()) return templatesBelow(files, path);
    return path.endsWith(".hbs") ? [{ name: posix.basename(path, ".hbs"), path, source: files.text(path) }] : [];
  });
}

function requireOneOfEachName(own: TemplateFile[]): void {
  for (const { name, path } of own) {
    const first = own.find((other) => other.name === name)?.path;
    if (first !== path) throw new InputError(`${first} has the same name. Keep one of the two.`, path);
  }
}

function unusedAmong(own: TemplateFile[]): InputError[] {
  const known = Object.keys(builtIn).map((name) => `${name}.hbs`);
  return own
    .filter(({ name }) => !Object.hasOwn(builtIn, name) && !own.some(({ source }) => source.includes(`"${name}"`)))
    .map(({ path, name }) => new InputError(`no page uses this template.${suggest(`${name}.hbs`, known)}`, path));
}

async function overrideFor({ name, path, source }: TemplateFile): Promise<[string, OwnTemplate]> {
  // The compiler is large, and only a project with templates of its own needs it.
  const { compileChecked } = await import("./compiler.js");
  let compiled: HandlebarsTemplateDelegate | undefined;
  const render: HandlebarsTemplateDelegate = (context, options) => {
    compiled ??= compileChecked(source, builtIn[name]?.fields?.split(" ") ?? []);
    return compiled(context, options);
  };
  return [name, { path, render }];
}

/** The built-in templates, each replaced by the project's file of the same name, in any subfolder, if there is one. */
export async function projectTemplates({
  files,
  config,
}: Project): Promise<{ templates: Templates; warnings: InputError[] }> {
  const own = templatesBelow(files, config.templates);
  requireOneOfEachName(own);
  const changed = own.filter(({ name, source }) => builtIn[name]?.fingerprint !== fingerprintOf(source));
  return { templates: new Templates(new Map(await Promise.all(changed.map(overrideFor)))), warnings: unusedAmong(own) };
}
