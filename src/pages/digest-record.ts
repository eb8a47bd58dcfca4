import type { Config } from "../project/config.js";
import { pagePath } from "../project/config.js";
import { after, type DocRecord, SUPERSEDED_BY, scanProse, successionIn } from "../records/records.js";
import { readReference } from "../records/references.js";
import type { Study } from "../study/from-folder.js";
import { distinctBy } from "../support/collections.js";

const MOST_NAMES = 30;

/** How other pages see this digest. It rests on the data folder alone, so one build settles every link. */
export function recordOf({ folder, spec, notes, analysis }: Study, config: Config, finding: string | null): DocRecord {
  const { title, status = "Active", workstream, adrs = [], related = [], summarises = [], supersedes = [] } = spec.data;
  const { cites, names } = scanProse(notes?.source ?? "", folder.path, config);
  const digests = (typed: string[]): DocRecord["cites"] =>
    typed.filter((name) => !/^adr/i.test(name)).map((name) => readReference(name, "digest"));
  return {
    kind: "digest",
    number: folder.number,
    slug: folder.id.slice(folder.number.length + 1).toLowerCase(),
    path: pagePath(config, folder.id),
    title,
    status,
    workstream: workstream ?? null,
    adrs: adrs.map((name) => readReference(name, "adr")),
    cites: distinctBy(
      [...digests([...related, ...summarises]), ...cites.filter(({ kind }) => kind === "digest")],
      (reference) => JSON.stringify(reference),
    ),
    supersedes: digests(supersedes),
    supersededBy: successionIn(after(SUPERSEDED_BY, status), "digest", folder.path, config),
    names: names.slice(0, MOST_NAMES),
    verdict: analysis.comparison?.verdict ?? null,
    finding,
  };
}
