import type { Config } from "../project/config.js";
import { pagePath } from "../project/config.js";
import { PageScan } from "../records/page-scan.js";
import type { DocRecord } from "../records/records.js";
import type { Reference } from "../records/references.js";
import { successionOf } from "../records/succession.js";
import type { Study } from "../study/from-folder.js";
import { distinctBy } from "../support/collections.js";
import { type ListKey, listedReference } from "./related.js";

const MOST_NAMES = 30;

/** How other pages see this digest. It rests on the data folder alone, so one build settles every link. */
export function recordOf({ folder, spec, notes, analysis }: Study, config: Config, finding: string | null): DocRecord {
  const { title, status = "Active", workstream } = spec.data;
  const scan = new PageScan(notes?.source ?? "", folder.path, config);
  const listed = (key: ListKey): Reference[] =>
    (spec.data[key] ?? []).map((typed) => listedReference(typed, key, config));
  return {
    kind: "digest",
    number: folder.number,
    slug: folder.id.slice(folder.number.length + 1).toLowerCase(),
    path: pagePath(config, folder.id),
    title,
    status,
    workstream: workstream ?? null,
    adrs: [...listed("adrs"), ...scan.referencesIn(workstream ?? "").filter(({ kind }) => kind === "adr")],
    cites: distinctBy(
      [...listed("related"), ...listed("summarises"), ...scan.cites].filter(({ kind }) => kind === "digest"),
      (reference) => JSON.stringify(reference),
    ),
    supersedes: listed("supersedes"),
    supersededBy: successionOf({ status }, "digest", scan).supersededBy,
    names: scan.names.slice(0, MOST_NAMES),
    verdict: analysis.sweeps.some(({ baseline }) => baseline) ? null : (analysis.comparison?.verdict ?? null),
    finding,
  };
}
