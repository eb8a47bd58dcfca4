import type { Config } from "../project/config.js";
import type { RunSpec, VariantSpec } from "../project/run-schema.js";
import { type RecordLink, recordLink } from "../records/record-link.js";
import type { DocRecord } from "../records/records.js";
import type { Study } from "../study/from-folder.js";
import { distinct } from "../support/collections.js";
import type { InputError } from "../support/errors.js";
import { type Attachment, sourceUrl } from "./note-links.js";
import { type LinkTargets, type ProseSection, proseOf } from "./prose.js";
import { findRelated, listedRecords, type Relation } from "./related.js";

interface Revision {
  commit: string | null;
  commitUrl: string | null;
  dirty: boolean;
  pr: string | null;
  prUrl: string | null;
}

/** What people wrote about a digest, and the records around it. */
export interface DigestDetails
  extends Revision,
    Pick<RunSpec, "title" | "date" | "workstream" | "decision" | "reproducer" | "hardware" | "profiler"> {
  number: string;
  folder: string;
  status: string;
  successor: RecordLink | null;
  variants: (Revision & { name: string; description: string | null })[];
  sources: { path: string; url: string | null }[];
  adrs: RecordLink[];
  summarises: RecordLink[];
  supersedes: RecordLink[];
  /** Listed in run.yaml or mentioned in the notes. */
  linked: RecordLink[];
  found: (Omit<Relation, "record"> & { link: RecordLink })[];
  moreFound: number;
  prose: ProseSection[];
}

function revisionOf({ commit, dirty = false, pr }: VariantSpec, { repository }: Config): Revision {
  const url = (kind: string, name: string | undefined): string | null =>
    repository && name ? `${repository}/${kind}/${name}` : null;
  return { commit: commit ?? null, commitUrl: url("commit", commit), dirty, pr: pr ?? null, prUrl: url("pull", pr) };
}

export async function detailsOf(
  study: Study,
  self: DocRecord,
  targets: LinkTargets,
): Promise<{ front: DigestDetails; attachments: Attachment[]; warnings: InputError[] }> {
  const { library, project } = targets;
  const { config } = project;
  const { spec, folder } = study;
  const {
    title,
    date,
    workstream,
    decision,
    reproducer,
    hardware,
    profiler,
    variants = {},
    sources = [],
    commit,
  } = spec.data;
  const link = (record: DocRecord): RecordLink => recordLink(record, library, config.research);
  const [adrs = [], related = [], summarises = [], supersedes = []] = (
    ["adrs", "related", "summarises", "supersedes"] as const
  ).map((key) => listedRecords(spec, key, library));
  const { sections, mentioned, attachments, warnings } = await proseOf(study, targets);
  if (supersedes.includes(self)) throw spec.error(["supersedes"], "a digest cannot supersede itself");
  const elsewhere = [self, ...summarises, ...supersedes];
  const linked = distinct([...adrs, ...related, ...mentioned]).filter((record) => !elsewhere.includes(record));
  const { found, more } = findRelated(self, study.analysis, [...linked, ...elsewhere], library);
  const front = {
    ...{ title, date, workstream, decision, reproducer, hardware, profiler },
    ...revisionOf(spec.data, config),
    number: folder.number,
    folder: folder.path,
    status: self.status ?? "",
    successor: link(self).successor,
    variants: Object.entries(variants).map(([name, variant]) => ({
      name,
      description: variant.description ?? null,
      ...revisionOf(variant, config),
    })),
    sources: sources.map((path) => ({ path, url: sourceUrl(config, path, commit) })),
    adrs: adrs.map(link),
    summarises: summarises.map(link),
    supersedes: supersedes.map(link),
    linked: linked.map(link),
    found: found.map(({ record, ...relation }) => ({ ...relation, link: link(record) })),
    moreFound: more,
    prose: sections,
  };
  return { front, attachments, warnings };
}
