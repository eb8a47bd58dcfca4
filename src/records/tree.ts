import { posix } from "node:path";
import type { Project } from "../project/config.js";
import { pagePath } from "../project/config.js";
import type { DataFolder } from "../project/data-folders.js";
import { present } from "../support/collections.js";
import { recordIn } from "./page-record.js";
import { type DocRecord, isWithin, readRecord } from "./records.js";
import { hasStamp } from "./stamp.js";

/** The pages that are on disk now. */
export interface Tree {
  handWritten: DocRecord[];
  /** Records of the pages that data folders own, by path. */
  generated: Map<string, DocRecord>;
  /** Generated pages that nothing generates any more. */
  orphans: string[];
}

export function readTree({ files, config }: Project, folders: DataFolder[]): Tree {
  const owned = new Set(folders.map(({ id }) => pagePath(config, id)));
  const overviews = [config.index, config.decisions].map((name) => name && posix.join(config.research, name));
  const isElsewhere = (folder: string): boolean =>
    [config.adrs, config.data, config.templates, posix.join(config.research, "assets")].includes(folder);
  const tree: Tree = { handWritten: [], generated: new Map(), orphans: [] };
  const records: (DocRecord | null)[] = [];
  // Both kinds may share a folder, or either may lie inside the other.
  const shared = config.adrs === config.research;
  for (const { path, text } of files.pages(config.research, isElsewhere)) {
    const record = owned.has(path) ? (recordIn(path, text) ?? readRecord(path, text, "digest", config)) : null;
    if (record) tree.generated.set(path, record);
    if (owned.has(path) || overviews.includes(path)) continue;
    if (hasStamp(text)) tree.orphans.push(path);
    else records.push(readRecord(path, text, shared && !/^# Research/m.test(text) ? "adr" : "digest", config));
  }
  for (const { path, text } of shared
    ? []
    : files.pages(
        config.adrs,
        (folder) => isWithin(folder, config.research) && !isWithin(config.adrs, config.research),
      )) {
    records.push(readRecord(path, text, "adr", config));
  }
  return { ...tree, handWritten: present(records) };
}
