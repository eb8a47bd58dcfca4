// What a project leaves to its site: the overview pages, and each digest's ties to the records that came after it.

import { posix } from "node:path";
import { escapeUrl } from "../pages/markdown/escape.js";
import { projectTemplates } from "../pages/markdown/overrides.js";
import type { Project } from "../project/config.js";
import { listDataFolders } from "../project/data-folders.js";
import type { Library } from "../records/library.js";
import { isStored } from "../records/page-record.js";
import { hrefFrom } from "../records/record-link.js";
import type { DocRecord } from "../records/records.js";
import { Studies } from "../study/studies.js";
import { distinct } from "../support/collections.js";
import { historyHref } from "./history-page.js";
import { siteOverviews } from "./overview-page.js";
import { RecordsOfBuild } from "./records-of-build.js";
import { PAGE_LINK, SiteTies } from "./site-ties.js";
import { Shelf } from "./standing/shelf.js";

/** An accepted ADR is frozen, so its link to a digest that was renumbered is mended on the site alone. */
function withMovedLinks(record: DocRecord, library: Library, { files }: Project): [string, string][] {
  const stale = distinct(record.cites.filter(({ kind, path }) => kind === "digest" && path && !library.at(path)));
  if (stale.length === 0) return [];
  const folder = posix.dirname(record.path);
  const text = files.text(record.path);
  const mended = text.replace(PAGE_LINK, (link, href: string) => {
    const cited = stale.find(({ path }) => path === posix.join(folder, href));
    const found = cited && library.resolve(cited).found;
    return found ? `](${escapeUrl(hrefFrom(folder, found.path))}` : link;
  });
  return mended === text ? [] : [[record.path, mended]];
}

/** The text of each file that the site gains or shows differently, by its path. Nothing is written. */
export async function sitePages(project: Project): Promise<Record<string, string>> {
  const shelf = new Shelf(project, listDataFolders(project).folders);
  const records = new RecordsOfBuild(shelf, new Studies(project));
  const library = records.library();
  const generated = await records.generatedIn(library);
  const { templates } = await projectTemplates(project);
  const ties = new SiteTies(library, templates, project.config.research);
  const history = historyHref(project, generated);
  return Object.fromEntries([
    ...siteOverviews(project, library, generated, templates).map(({ path, content }) => [path, content]),
    ...generated.filter(isStored).map((page) => [page.path, ties.addedTo(page, history)]),
    ...shelf.tree.handWritten.flatMap((record) => withMovedLinks(record, library, project)),
  ]);
}
