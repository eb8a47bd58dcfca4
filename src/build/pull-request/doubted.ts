import { type Doubt, doubtAbout } from "../../pages/overview.js";
import type { Library } from "../../records/library.js";
import { nameOf, recordLink } from "../../records/record-link.js";
import type { DocRecord } from "../../records/records.js";
import { clip } from "../../support/text.js";
import { type RestingAdr, restingAdr } from "../conclusions/adrs.js";

/** A digest that the branch supersedes or otherwise puts in doubt, and the ADRs in force that rest on it. */
export interface Doubted {
  name: string | null;
  title: string;
  doubt: Doubt;
  successor: string | null;
  adrs: RestingAdr[];
}

export function doubtedSince(base: Library, head: Library): Doubted[] {
  const doubtIn = (library: Library, record: DocRecord): Doubt | null => doubtAbout(recordLink(record, library, "."));
  return head.records.flatMap((record) => {
    const before = record.kind === "digest" ? base.at(record.path) : undefined;
    const doubt = before && doubtIn(head, record);
    if (!doubt || doubt === doubtIn(base, before)) return [];
    const successor = head.successorOf(record);
    const adrs = head.restingOn(record).filter((adr) => !doubtIn(head, adr));
    return {
      name: nameOf(record),
      title: clip(record.title, 200),
      doubt,
      successor: successor && (nameOf(successor) ?? successor.title),
      adrs: adrs.map(restingAdr),
    };
  });
}
