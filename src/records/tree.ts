import { posix } from "node:path";
import { overviewPath, type Project, pagePath } from "../project/config.js";
import type { DataFolder } from "../project/data-folders.js";
import { matcherOf, readSiteConfig } from "../project/site-config.js";
import { withMeanings } from "./meanings.js";
import { storedPage } from "./page-record.js";
import { type DocRecord, readRecord } from "./records.js";
import { type RecordKind, type Reference, readReference } from "./references.js";
import { hasStamp } from "./stamp.js";

/** The pages that are on disk now. */
export interface Tree {
  handWritten: DocRecord[];
  /** Pages that would be records, had mkdocs.yml or the config not left them out. */
  excluded: DocRecord[];
  /** Records of the pages that data folders own, by path. */
  generated: Map<string, DocRecord>;
  /** Generated pages that nothing generates any more. */
  orphans: string[];
  /** The digests that an earlier build knew, by its index and its orphans. */
  known: Reference[];
}

const NOT_RECORDS = /^_?(?:templates?|.*[_-]fragments|fragments|partials|includes|snippets)$/i;
const INDEXED_PAGE = /(?<=\]\()\d[\w.-]*\.md(?=\))/g;

export function readTree(project: Project, folders: DataFolder[]): Tree {
  const { files, config } = project;
  const owned = new Set(folders.map(({ id }) => pagePath(config, id)));
  const overviews = [overviewPath(config, "index"), overviewPath(config, "decisions")];
  const excluders = [matcherOf(config.exclude), readSiteConfig(files)?.excludes];
  const tree: Tree = { handWritten: [], excluded: [], generated: new Map(), orphans: [], known: [] };
  const read = (path: string, text: string, kind: RecordKind): void => {
    const record = readRecord(path, text, kind, config);
    if (record) tree[excluders.some((excludes) => excludes?.(path)) ? "excluded" : "handWritten"].push(record);
  };
  const holdsNone = (folder: string): boolean =>
    NOT_RECORDS.test(posix.basename(folder)) ||
    [config.adrs, config.research, config.data, config.templates, `${config.research}/assets`].includes(folder);
  // Both kinds may share a folder, or either may lie inside the other.
  const shared = config.adrs === config.research;
  for (const { path, text } of files.pages(config.research, holdsNone)) {
    if (owned.has(path)) {
      const record = storedPage(path, text) ?? readRecord(path, text, "digest", config);
      if (record) tree.generated.set(path, record);
    } else if (overviews.includes(path)) {
      const gone = text.match(INDEXED_PAGE)?.filter((name) => !owned.has(`${config.research}/${name}`));
      tree.known.push(...(gone ?? []).map((name) => readReference(name, "digest")));
    } else if (hasStamp(text)) {
      if (path === overviewPath(config, "history")) continue;
      tree.orphans.push(path);
      tree.known.push(readReference(path, "digest"));
    } else read(path, text, shared && !/^# Research/m.test(text) ? "adr" : "digest");
  }
  for (const { path, text } of shared ? [] : files.pages(config.adrs, holdsNone)) read(path, text, "adr");
  return { ...tree, handWritten: withMeanings(tree.handWritten, project) };
}

/** The data folders, then the hand-written digests. */
export function allDigests(folders: DataFolder[], { handWritten }: Tree): (DataFolder | DocRecord)[] {
  return [...folders, ...handWritten.filter(({ kind }) => kind === "digest")];
}

export function holdersOf(number: string, folders: DataFolder[], tree: Tree): (DataFolder | DocRecord)[] {
  return allDigests(folders, tree).filter((digest) => digest.number === number);
}
