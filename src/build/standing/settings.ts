// The part of the config, and the templates, that go into a digest's page.
import { parseDocument } from "yaml";
import type { Project } from "../../project/config.js";
import { templatesBelow } from "../../project/template-files.js";
import { isMap } from "../../project/yaml/fields.js";
import { fold } from "../../support/text.js";

const KEYS = ["thresholds", "repository", "branch"];
const OTHER_PAGES = /(?:^|\/)(?:index|decisions|history|pull-request|occupancy)\.hbs$/;

export function wordsDigests(path: string): boolean {
  return path.endsWith(".hbs") && !OTHER_PAGES.test(path);
}

function linesOf(value: unknown, key: string): string[] {
  if (!isMap(value)) return value ? [`${key}=${value}`] : [];
  return Object.entries(value).flatMap(([name, inner]) => linesOf(inner, `${key}.${fold(name)}`));
}

/** As typed, since a release's defaults are no input. */
export function settingsIn(config: string): string {
  const document = parseDocument(config, { schema: "failsafe", logLevel: "silent" });
  return linesOf(document.errors.length > 0 ? "" : document.toJS(), "")
    .filter((line) => KEYS.some((key) => line.startsWith(`.${key}`)))
    .sort()
    .join("\n");
}

/**
 * In ncu-digest's own repository the templates are part of the release. A user's copy counts even while it equals
 * the built-in one, or the next release would take it for a new input.
 */
export function ownTemplates(project: Project): string[] {
  const isOurs = project.files.textIfAny("package.json").includes('"name": "ncu-digest"');
  return isOurs ? [] : templatesBelow(project.files, project.config.templates);
}
