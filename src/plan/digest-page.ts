import { posix } from "node:path";
import type { Digest } from "../digest/digest.js";
import type { Study } from "../digest/from-folder.js";
import { frontOf } from "../digest/front.js";
import { assetFolder } from "../digest/note-links.js";
import type { Surroundings } from "../digest/prose.js";
import { hrefFrom } from "../digest/record-link.js";
import type { DocRecord } from "../project/records.js";
import { chartsOf } from "../render/charts/charts.js";
import { renderDigest } from "../render/page.js";
import type { Templates } from "../render/templates.js";
import { distinctBy } from "../support/collections.js";
import type { InputError } from "../support/errors.js";
import { withRecord } from "./page-record.js";
import type { Wanted } from "./planned-file.js";
import { stamped } from "./stamp.js";

/** A data folder that has been read, before its links are known. */
export interface ReadDigest {
  study: Study;
  record: DocRecord;
  digest: Digest;
}

/** One digest's charts and attachments, and last its page, which must not come before what it shows. */
export async function digestFiles(
  { study, record, digest }: ReadDigest,
  around: Surroundings,
  templates: Templates,
): Promise<{ wanted: Wanted[]; warnings: InputError[] }> {
  const { config } = around.project;
  const { front, attachments, warnings } = await frontOf(study, record, around);
  const advice = `Edit ${study.folder.path}, not this file.`;
  const charts = chartsOf(digest).map(([name, svg]) => ({
    name,
    path: posix.join(assetFolder(config, study.folder), `${name}.svg`),
    content: stamped(svg, advice),
  }));
  const page = renderDigest(
    { ...digest, front },
    templates,
    Object.fromEntries(charts.map(({ name, path }) => [name, hrefFrom(config.research, path)])),
  );
  const copies = distinctBy(attachments, ({ path }) => path).map(({ path, bytes }) => ({ path, content: bytes }));
  return {
    wanted: [...charts, ...copies, { path: record.path, content: stamped(withRecord(page, record), advice) }],
    warnings,
  };
}
