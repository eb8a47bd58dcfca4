import { posix } from "node:path";
import { chartsOf } from "../pages/charts/charts.js";
import { frontOf } from "../pages/details.js";
import type { Digest } from "../pages/digest.js";
import { renderDigest } from "../pages/markdown/page.js";
import type { Templates } from "../pages/markdown/templates.js";
import { assetFolder } from "../pages/note-links.js";
import type { Surroundings } from "../pages/prose.js";
import { withRecord } from "../records/page-record.js";
import { hrefFrom } from "../records/record-link.js";
import type { DocRecord } from "../records/records.js";
import { stamped } from "../records/stamp.js";
import type { Study } from "../study/from-folder.js";
import { distinctBy } from "../support/collections.js";
import type { InputError } from "../support/errors.js";
import type { Wanted } from "./planned-file.js";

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
