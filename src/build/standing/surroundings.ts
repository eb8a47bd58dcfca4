import { findRelated } from "../../pages/related.js";
import type { Config } from "../../project/config.js";
import type { Library } from "../../records/library.js";
import { storedName } from "../../records/page-record.js";
import { nameOf } from "../../records/record-link.js";
import type { DocRecord } from "../../records/records.js";
import { type Reference, readReference } from "../../records/references.js";
import { present } from "../../support/collections.js";
import { fingerprintOf } from "../../support/fingerprint.js";

export function askedText(reference: Reference): string {
  return `${reference.kind} ${storedName(reference)}`;
}

/** A fingerprint of what a page shows of other records, and of no more, or their edits would reach it. */
export function surroundingsOf(self: DocRecord, asked: string[], library: Library, config: Config): string {
  const named = (record: DocRecord | null): unknown => record && [record.path, nameOf(record) ?? record.title];
  const statusOf = (record: DocRecord): unknown => named(library.successorOf(record)) ?? record.status;
  const showsTies = config.overviews === "committed";
  const shown = (record: DocRecord | null): unknown =>
    record && [named(record), record.title, showsTies && statusOf(record)];
  const linked = asked.map(
    (text) =>
      library.resolve(readReference(text.replace(/^\w+ /, ""), text.startsWith("adr") ? "adr" : "digest")).found,
  );
  const summarised = library
    .resolveAll(self.summarises ?? [])
    .map((record) => [showsTies && statusOf(record), record.finding, record.date, record.measurements]);
  const related = showsTies && findRelated(self, present(linked), library);
  const ties = related && [
    related.found.map(({ record, reason, kernel }) => [shown(record), reason, kernel]),
    related.more,
    library.restingOn(self).map(named),
    config.history,
  ];
  return fingerprintOf(JSON.stringify([statusOf(self), linked.map(shown), summarised, ties], canonical));
}

/** Measurements that were read back have their keys in another order than fresh ones. */
function canonical(_: string, value: unknown): unknown {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}
