import type { Config } from "../project/config.js";
import type { RunSpec, VariantSpec } from "../project/run-schema.js";
import { sourceUrl } from "../project/source-files.js";
import { type ListKey, listedRecords } from "../records/listed.js";
import { mentionedRecord } from "../records/mentions.js";
import { PageScan } from "../records/page-scan.js";
import { hrefFrom, type RecordLink, recordLink } from "../records/record-link.js";
import type { DocRecord } from "../records/records.js";
import { MENTION, mentionReference } from "../records/references.js";
import type { Place } from "../records/resolver.js";
import type { Study } from "../study/from-folder.js";
import { distinct, present } from "../support/collections.js";
import type { Across } from "./across-view.js";
import { type LinkTargets, type Prose, type ProseContext, type ProseSection, proseOf } from "./prose.js";
import { findRelated, type Relation } from "./related.js";

const MOST_VARIANTS = 20;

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
  updated: string | null;
  /** The author's own lines for the header. */
  fields: { name: string; text: string }[];
  number: string;
  folder: string;
  status: string;
  /** The workstream, cut where it names a record. */
  workstreamParts: { text: string; href: string | null }[];
  successor: RecordLink | null;
  variants: (Revision & { name: string; description: string | null })[];
  sources: { path: string; url: string | null }[];
  adrs: RecordLink[];
  summarises: RecordLink[];
  across: Across | null;
  /** The address of the history page, if there is one. */
  history: string | null;
  supersedes: RecordLink[];
  /** Listed in run.yaml or mentioned in the notes. */
  linked: RecordLink[];
  found: (Omit<Relation, "record"> & { link: RecordLink })[];
  moreFound: number;
  prose: ProseSection[];
}

function revisionOf({ commit, dirty = false, pr }: Omit<VariantSpec, "parameters">, { repository }: Config): Revision {
  const url = (kind: string, name: string | undefined): string | null =>
    repository && name ? `${repository}/${kind}/${name}` : null;
  return { commit: commit ?? null, commitUrl: url("commit", commit), dirty, pr: pr ?? null, prUrl: url("pull", pr) };
}

function workstreamOf(context: ProseContext): { text: string; record: DocRecord | null }[] {
  const { spec } = context.study;
  const { workstream = "" } = spec.data;
  let at = 0;
  const parts = [...workstream.matchAll(MENTION)].flatMap((match) => {
    const place: Place = (reason) => spec.error(["workstream"], reason);
    const mention = mentionedRecord(mentionReference(match), place, context.own, context.resolver);
    if (!mention) return [];
    const before = workstream.slice(at, match.index);
    at = match.index + match[0].length - mention.suffix;
    return [
      { text: before, record: null },
      { text: workstream.slice(match.index, at), record: mention.record },
    ];
  });
  return [...parts, { text: workstream.slice(at), record: null }].filter(({ text }) => text !== "");
}

export async function detailsOf(
  study: Study,
  self: DocRecord,
  targets: LinkTargets,
  { across, history }: Pick<DigestDetails, "across" | "history">,
): Promise<{ front: DigestDetails } & Pick<Prose, "attachments" | "cited">> {
  const { resolver, project } = targets;
  const { library } = resolver;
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
  const listed = (key: ListKey): DocRecord[] => listedRecords(spec, key, config, resolver);
  const [adrs, related] = [listed("adrs"), listed("related")];
  const [summarises, supersedes] = [listed("summarises"), listed("supersedes")];
  related.push(...listed("continues"));
  const scan = new PageScan(study.notes?.source ?? "", folder.path, config);
  const context = { ...targets, study, own: { scan, listed: [...adrs, ...related, ...summarises, ...supersedes] } };
  const { sections, mentioned, attachments, cited } = await proseOf(context);
  const workstreamParts = workstreamOf(context);
  // A status such as "Superseded by Research-0802" is linked through the library, so it is only checked here.
  for (const reference of self.supersededBy) resolver.resolve(reference, (reason) => spec.error(["status"], reason));
  if (supersedes.includes(self)) throw spec.error(["supersedes"], "a digest cannot supersede itself");
  const elsewhere = [self, ...summarises, ...supersedes];
  const linked = distinct([
    ...adrs,
    ...related,
    ...present(workstreamParts.map(({ record }) => record)),
    ...mentioned,
  ]).filter((record) => !elsewhere.includes(record));
  // What changes with other records is left to the site, unless the project commits it.
  const showsTies = config.overviews === "committed";
  const tie = (record: DocRecord): RecordLink =>
    showsTies ? link(record) : { ...link(record), status: null, successor: null };
  const { found, more } = showsTies ? findRelated(self, [...linked, ...elsewhere], library) : { found: [], more: 0 };
  const front = {
    ...{ title, date, workstream, decision, reproducer, hardware, profiler },
    ...revisionOf(spec.data, config),
    updated: spec.data.updated ?? null,
    fields: Object.entries(spec.data.fields ?? {}).map(([name, text]) => ({ name, text })),
    number: folder.number,
    folder: folder.path,
    status: self.status ?? "",
    workstreamParts: workstreamParts.map(({ text, record }) => ({
      text,
      href: record && hrefFrom(config.research, record.path),
    })),
    successor: link(self).successor,
    variants: Object.entries(variants)
      .slice(0, MOST_VARIANTS)
      .map(([name, variant]) => ({
        name,
        description: variant.description ?? null,
        ...revisionOf(variant, config),
      })),
    sources: sources.map((path) => ({ path, url: sourceUrl(config, path, commit) })),
    adrs: (showsTies ? library.restingOn(self) : library.resolveAll(self.adrs)).map(tie),
    summarises: summarises.map(tie),
    across,
    history,
    supersedes: supersedes.map(link),
    linked: linked.map(tie),
    found: found.map(({ record, ...relation }) => ({ ...relation, link: link(record) })),
    moreFound: more,
    prose: sections,
  };
  return { front, attachments, cited };
}
