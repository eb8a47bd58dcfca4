import { posix } from "node:path";
import type { Config } from "../project/config.js";
import { isWithin } from "../project/files.js";
import type { SiteConfig } from "../project/site-config.js";
import { shipped } from "./shipped.js";

export const STYLES = "assets/digests.css";

const EXTENSIONS = {
  md_in_html: "or folded parts show as raw Markdown",
  footnotes: "for footnotes in notes",
};

/** What a repository's own mkdocs.yml lacks. That file is never ours to change. */
export function adviceFor(site: SiteConfig, { research, index }: Config): string[] {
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
    site.hasNav && `to nav, unless it is there: ${posix.relative(site.docsDir, posix.join(research, index || ""))}`,
  ].filter(Boolean);
  return additions.length > 0 ? [`In ${site.path}, add:`, ...additions.map((addition) => `  ${addition}`)] : [];
}
