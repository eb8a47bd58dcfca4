import { posix } from "node:path";
import { chartsOf } from "../pages/charts/charts.js";
import { detailsOf } from "../pages/details.js";
import type { Findings } from "../pages/digest.js";
import { renderDigest } from "../pages/markdown/page.js";
import type { Templates } from "../pages/markdown/templates.js";
import type { LinkTargets } from "../pages/meanings.js";
import { assetFolder } from "../pages/note-links.js";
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
  findings: Findings;
}

/** One digest's charts and attachments, and last its page, which must not come before what it shows. */
export async function digestFiles(
  { study, record, findings }: ReadDigest,
  targets: LinkTargets,
  templates: Templates,
): Promise<{ wanted: Wanted[]; warnings: InputError[] }> {
  const { config } = targets.project;
  const { front, attachments } = await detailsOf(study, record, targets);
  const { meant, warnings } = targets.meanings;
  const advice = `Edit ${study.folder.path}, not this file.`;
  const charts = chartsOf(findings).map(([name, svg]) => ({
    name,
    path: posix.join(assetFolder(config, study.folder), `${name}.svg`),
    content: stamped(svg, advice),
  }));
  const addresses = Object.fromEntries(charts.map(({ name, path }) => [name, hrefFrom(config.research, path)]));
  const page = renderDigest({ ...findings, front, charts: addresses }, templates);
  const copies = distinctBy(attachments, ({ path }) => path).map(({ path, bytes }) => ({ path, content: bytes }));
  return {
    wanted: [
      ...charts,
      ...copies,
      { path: record.path, content: stamped(withRecord(page, { ...record, meant: [...meant.values()] }), advice) },
    ],
    warnings,
  };
}
