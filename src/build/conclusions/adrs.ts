import type { DataFolder } from "../../project/data-folders.js";
import type { Library } from "../../records/library.js";
import { nameOf } from "../../records/record-link.js";
import type { DocRecord } from "../../records/records.js";
import { type Reference, readReference } from "../../records/references.js";
import { distinct } from "../../support/collections.js";

export interface RestingAdr {
  name: string | null;
  title: string;
  status: string | null;
}

/** `former` is the folder that a moved or removed digest had, which frozen ADRs still cite. */
export function adrsRestingOn(
  record: DocRecord | undefined,
  library: Library,
  former: DataFolder | null = null,
): RestingAdr[] {
  const was = former && readReference(former.id, "digest");
  const isIt = ({ kind, number, slug }: Reference): boolean =>
    kind === "digest" && number === was?.number && (slug === null || slug === was.slug);
  const frozen = was ? library.records.filter(({ kind, cites }) => kind === "adr" && cites.some(isIt)) : [];
  return distinct([...(record ? library.restingOn(record) : []), ...frozen]).map(restingAdr);
}

export const restingAdr = (adr: DocRecord): RestingAdr => ({ name: nameOf(adr), title: adr.title, status: adr.status });
