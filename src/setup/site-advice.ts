import { posix } from "node:path";
import type { Config, Project } from "../project/config.js";
import { isWithin } from "../project/files.js";
import { readSiteConfig, type SiteConfig } from "../project/site-config.js";
import { InputError } from "../support/errors.js";
import { shipped } from "./shipped.js";

export const STYLES = "assets/digests.css";
export const HOOK = "assets/digests.py";
export const SCRIPT = "assets/digests.js";

const EXTENSIONS = {
  md_in_html: "or folded parts show as raw Markdown",
  footnotes: "for footnotes in notes",
};

const hookOf = ({ hooks }: SiteConfig): string | undefined =>
  hooks.find((path) => posix.basename(path) === posix.basename(HOOK));

/** Why a project that leaves its overview pages to its site would not get them. */
export function hookFault({ files, config }: Project): InputError[] {
  const site = config.overviews === "site" ? readSiteConfig(files) : null;
  if (!site || !isWithin(config.research, site.docsDir)) return [];
  const hook = hookOf(site);
  if (hook && files.exists(hook) && files.text(hook).includes('"pages"')) return [];
  const remedy = hook
    ? `Delete ${hook} if it is there, and run "ncu-digest init"`
    : `Run "ncu-digest init", and add to hooks: ${posix.join(site.docsDir, HOOK)}`;
  return [new InputError(`the site will have no index, since it lacks this release's hook. ${remedy}`, site.path)];
}

/** What a repository's own mkdocs.yml lacks. That file is never ours to change. */
export function adviceFor(site: SiteConfig, { research, index, overviews }: Config): string[] {
  if (!isWithin(research, site.docsDir))
    return [`${research}/ is outside the docs_dir of ${site.path}, so the digests will not be on the site.`];
  const hasExtra = ["extra", "pymdownx.extra"].some((name) => site.extensions.has(name));
  const separator = /separator: .*/.exec(shipped("mkdocs.yml"))?.[0];
  const search = site.plugins.get("search");
  const additions = [
    ...Object.entries(EXTENSIONS).map(
      ([name, why]) => !hasExtra && !site.extensions.has(name) && `to markdown_extensions, ${why}: ${name}`,
    ),
    !site.styles.includes(STYLES) && `to extra_css, for tables and folded parts: ${STYLES}`,
    search && !search.separator && `to the search plugin, to find parts of kernel names: ${separator}`,
    !hookOf(site) &&
      `to hooks, ${overviews === "site" ? "for the index, the history and search" : "for search"}: ${posix.join(site.docsDir, HOOK)}`,
    site.hasNav && `to nav, unless it is there: ${posix.relative(site.docsDir, posix.join(research, index || ""))}`,
  ].filter(Boolean);
  return additions.length > 0 ? [`In ${site.path}, add:`, ...additions.map((addition) => `  ${addition}`)] : [];
}
