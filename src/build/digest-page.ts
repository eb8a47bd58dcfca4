import { posix } from "node:path";
import { type Across, acrossOf } from "../pages/across-view.js";
import { chartsOf } from "../pages/charts/charts.js";
import { detailsOf } from "../pages/details.js";
import type { AnalysisView } from "../pages/digest.js";
import { worded } from "../pages/finding.js";
import { renderDigest } from "../pages/markdown/page.js";
import type { Templates } from "../pages/markdown/templates.js";
import type { LinkTargets } from "../pages/prose.js";
import type { Config } from "../project/config.js";
import { assetFolder } from "../project/config.js";
import { historyFilePath, historyFileText } from "../records/history-file.js";
import type { Library } from "../records/library.js";
import { listedReference } from "../records/listed.js";
import { withRecord } from "../records/page-record.js";
import { hrefFrom } from "../records/record-link.js";
import type { DocRecord } from "../records/records.js";
import { stamped } from "../records/stamp.js";
import type { Study } from "../study/from-folder.js";
import { distinctBy } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { historyHref } from "./history-page.js";
import type { Wanted } from "./planned-file.js";

/** A data folder that has been read, before its links are known. */
export interface ReadDigest {
  study: Study;
  record: DocRecord;
  view: AnalysisView;
  /** The kernels of the digests that it sums up. */
  across: Across | null;
}

/** A table that lacked one of its digests would tell of less change than there was. */
function requireMeasurements(records: DocRecord[], generated: Set<string>, { folder }: Study): DocRecord[] {
  const unbuilt = records.find(({ path, measurements }) => generated.has(path) && !measurements);
  if (!unbuilt) return records;
  throw new InputError(
    `it sums up ${unbuilt.path}, whose figures are not built. Run "ncu-digest build ${unbuilt.number}" first.`,
    folder.path,
  );
}

/** A digest that sums up others gets their kernels and, if it has no captures of its own, a finding from those. */
export function withSummary(
  entry: Omit<ReadDigest, "across">,
  library: () => Library,
  generated: Set<string>,
  config: Config,
  templates: Templates,
): ReadDigest {
  const listed = entry.study.spec.data.summarises?.map((typed) => listedReference(typed, "summarises", config));
  const across = listed ? acrossOf(requireMeasurements(library().resolveAll(listed), generated, entry.study)) : null;
  const { record } = entry;
  return {
    ...entry,
    across,
    record: across && !record.finding ? worded({ ...record, facts: { across: across.finding } }, templates) : record,
  };
}

/** One digest's charts and attachments, and last its page, which must not come before what it shows. */
export async function digestFiles(
  { study, record, view, across }: ReadDigest,
  targets: LinkTargets,
  templates: Templates,
): Promise<{ wanted: Wanted[]; warnings: InputError[] }> {
  const { config } = targets.project;
  const history =
    record.measurements?.series.length || record.measurements?.figures.length || across
      ? historyHref(targets.project, [record])
      : null;
  const { front, attachments } = await detailsOf(study, record, targets, { across, history });
  const { meant, warnings } = targets.resolver;
  const advice = `Edit ${study.folder.path}, not this file.`;
  const charts = chartsOf(view).map(([name, svg]) => ({
    name,
    path: posix.join(assetFolder(config, study.folder), `${name}.svg`),
    content: stamped(svg, advice),
  }));
  const addresses = Object.fromEntries(charts.map(({ name, path }) => [name, hrefFrom(config.research, path)]));
  const page = renderDigest({ ...view, front, charts: addresses }, templates);
  const copies = distinctBy(attachments, ({ path }) => path).map(({ path, bytes }) => ({ path, content: bytes }));
  const historyFiles = record.measurements
    ? [{ path: historyFilePath(config, study.folder), content: stamped(historyFileText(record.measurements), advice) }]
    : [];
  return {
    wanted: [
      ...charts,
      ...copies,
      ...historyFiles,
      { path: record.path, content: stamped(withRecord(page, { ...record, meant: [...meant.values()] }), advice) },
    ],
    warnings,
  };
}
