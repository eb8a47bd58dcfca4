import { posix } from "node:path";
import ignore from "ignore";
import { parseDocument } from "yaml";
import { escapeRegExp } from "../support/text.js";
import { decode, type ProjectFiles } from "./files.js";
import { isMap } from "./yaml/fields.js";

type Settings = Record<string, unknown>;

/** What we need to know of a project's mkdocs.yml. */
export interface SiteConfig {
  path: string;
  docsDir: string;
  siteDir: string;
  hasNav: boolean;
  styles: string[];
  hooks: string[];
  /** Each with its options, by name. */
  plugins: Map<string, Settings>;
  extensions: Map<string, Settings>;
  /** Whether the site leaves out this file, given by its path in the project. */
  excludes(path: string): boolean;
}

const MOST_INHERITED = 5;

const asMap = (value: unknown): Settings => (isMap(value) ? value : {});
const asTexts = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");

/** MkDocs takes a map, or a list of names and of maps with one key. */
function named(value: unknown): Map<string, Settings> {
  const entries = [value ?? []].flat().flatMap((item) => Object.entries(isMap(item) ? item : { [String(item)]: {} }));
  return new Map(entries.map(([name, options]) => [name.replace(/^markdown\.extensions\./, ""), asMap(options)]));
}

/** Tags such as `!!python/name:` are read as plain values. Faults in the file are for MkDocs to report. */
function settingsIn(files: ProjectFiles, path: string, depth = 0): Settings {
  try {
    const source = decode(files.bytes(path), false);
    const own = asMap(parseDocument(source, { schema: "failsafe", merge: true, logLevel: "silent" }).toJS());
    const [parent] = depth < MOST_INHERITED ? asTexts(own.INHERIT) : [];
    return { ...(parent && settingsIn(files, posix.join(posix.dirname(path), parent), depth + 1)), ...own };
  } catch {
    return {};
  }
}

/** Tests paths against patterns in the form of .gitignore. */
export function matcherOf(patterns: string[]): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  const rules = ignore({ allowRelativePaths: true }).add(patterns.flatMap((lines) => lines.split(/\s*\n\s*/)));
  return (path) => rules.ignores(path);
}

/** The exclude plugin matches from a path's start, and its `*` crosses folders. */
function pluginPatterns({ glob, regex }: Settings): RegExp[] {
  const globs = asTexts(glob).map((pattern) =>
    escapeRegExp(pattern)
      .replaceAll("\\*", ".*")
      .replaceAll("\\?", ".")
      .replace(/\\\[(!?)(.+?)\\\]/g, (_, not: string, set: string) => `[${not && "^"}${set}]`)
      .concat("$"),
  );
  return [...globs, ...asTexts(regex)].flatMap((source) => {
    try {
      return [new RegExp(`^(?:${source.replace("(?i)", "")})`, source.includes("(?i)") ? "i" : "")];
    } catch {
      // Python has a few forms that JavaScript lacks. The `exclude` setting can stand in for such a pattern.
      return [];
    }
  });
}

export function readSiteConfig(files: ProjectFiles): SiteConfig | null {
  const path = files.list(".").findLast(({ name }) => /^mkdocs\.ya?ml$/.test(name))?.name;
  if (path === undefined) return null;
  const settings = settingsIn(files, path);
  // `!ENV [NAME, default]` ends with its default.
  const folder = (key: string, usual: string): string => posix.join(asTexts(settings[key]).at(-1) ?? usual, ".");
  const docsDir = folder("docs_dir", "docs");
  const plugins = named(settings.plugins ?? "search");
  const matchers = [settings.exclude_docs, settings.draft_docs].map((patterns) => matcherOf(asTexts(patterns)));
  const patterns = pluginPatterns(plugins.get("exclude") ?? {});
  const prefix = docsDir === "." ? "" : `${docsDir}/`;
  return {
    path,
    docsDir,
    siteDir: folder("site_dir", "site"),
    hasNav: "nav" in settings,
    styles: asTexts(settings.extra_css),
    hooks: asTexts(settings.hooks).map((hook) => posix.normalize(hook)),
    plugins,
    extensions: named(settings.markdown_extensions),
    excludes(file) {
      const inside = file.slice(prefix.length);
      return (
        file.startsWith(prefix) &&
        (matchers.some((matches) => matches(inside)) || patterns.some((pattern) => pattern.test(inside)))
      );
    },
  };
}
