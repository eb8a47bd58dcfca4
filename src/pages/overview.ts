import type { Library } from "../records/library.js";
import { type RecordLink, recordLink } from "../records/record-link.js";
import type { DocRecord } from "../records/records.js";
import { ordinalOf } from "../records/references.js";
import { isRejected } from "../records/status.js";
import { groupBy, rankBy, remember } from "../support/collections.js";

export type Doubt = "superseded" | "rejected" | "inconclusive";

export interface Decision {
  adr: RecordLink;
  evidence: { digest: RecordLink; doubt: Doubt | null }[];
}

/** The models of the index and of the decisions page. */
export interface Overview {
  digests: (RecordLink & { number: string | null; adrs: RecordLink[] })[];
  decisions: Decision[];
  /** Decisions in force that rest on a doubtful digest. */
  flagged: Decision[];
  /** ADRs that cite a number which two digests had. */
  unclear: { adr: RecordLink; numbers: string[] }[];
  withoutEvidence: number;
}

export function doubtAbout({ status, verdict, successor }: RecordLink): Doubt | null {
  if (successor || /^super[sc]eded/i.test(status ?? "")) return "superseded";
  if (isRejected(status) || verdict === "incorrect") return "rejected";
  return verdict === "inconclusive" || /^inconclusive/i.test(status ?? "") ? "inconclusive" : null;
}

export function overviewOf(library: Library, folder: string): Overview {
  const links = new Map<DocRecord, RecordLink>();
  const link = (record: DocRecord): RecordLink => remember(links, record, () => recordLink(record, library, folder));
  const newestFirst = (kind: DocRecord["kind"]): DocRecord[] =>
    rankBy(
      library.records.filter((record) => record.kind === kind),
      ordinalOf,
    );
  const [digests, adrs] = [newestFirst("digest"), newestFirst("adr")];
  const support = digests.flatMap((digest) => library.restingOn(digest).map((adr) => ({ adr, digest })));
  const [byAdr, byDigest] = [groupBy(support, ({ adr }) => adr), groupBy(support, ({ digest }) => digest)];
  const decisions = adrs
    .filter((adr) => byAdr.has(adr))
    .map((adr) => ({
      adr: link(adr),
      evidence: (byAdr.get(adr) ?? [])
        .map(({ digest }) => link(digest))
        .map((digest) => ({ digest, doubt: doubtAbout(digest) })),
    }));
  return {
    digests: digests.map((digest) => ({
      ...link(digest),
      number: digest.number,
      adrs: (byDigest.get(digest) ?? []).map(({ adr }) => link(adr)),
    })),
    decisions,
    flagged: decisions.filter(({ adr, evidence }) => doubtAbout(adr) === null && evidence.some(({ doubt }) => doubt)),
    unclear: adrs.flatMap((adr) => (adr.unknown?.length ? [{ adr: link(adr), numbers: adr.unknown }] : [])),
    withoutEvidence: adrs.length - decisions.length,
  };
}
