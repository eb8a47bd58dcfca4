import { posix } from "node:path";
import { type Across, acrossOf } from "../pages/across-view.js";
import { chartsOf } from "../pages/charts/charts.js";
import { detailsOf } from "../pages/details.js";
import { type AnalysisView, analysisView } from "../pages/digest.js";
import { recordOf } from "../pages/digest-record.js";
import { renderDigest } from "../pages/markdown/page.js";
import type { Templates } from "../pages/markdown/templates.js";
import type { LinkTargets } from "../pages/prose.js";
import { assetFolder, type Config } from "../project/config.js";
import { figuresFilePath, figuresFileText, type PrintedFigures } from "../records/figures-file.js";
import { historyFilePath, historyFileText } from "../records/history-file.js";
import { withRecord } from "../records/page-record.js";
import { hrefFrom } from "../records/record-link.js";
import type { DocRecord } from "../records/records.js";
import { stamped } from "../records/stamp.js";
import type { Study } from "../study/from-folder.js";
import { distinct, distinctBy } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { VERSION } from "../support/version.js";
import { historyHref } from "./history-page.js";
import type { Wanted } from "./planned-file.js";
import { printed, printedFigures } from "./printed-figures.js";
import type { Fingerprints } from "./standing/fingerprints.js";
import { askedText, surroundingsOf } from "./standing/surroundings.js";

/** A data folder that has been read, before its links are known. */
export interface ReadDigest {
  study: Study;
  record: DocRecord;
  view: AnalysisView;
  figures: PrintedFigures;
  /** The kernels of the digests that it sums up. */
  across: Across | null;
}

export function isMeasured({ measurements }: DocRecord): boolean {
  return Boolean(measurements?.series.length || measurements?.figures.length);
}

export function readDigest(study: Study, config: Config, templates: Templates): ReadDigest {
  const view = analysisView(study.analysis);
  const record = recordOf(study, config, templates.phrase("finding", view) || null);
  return { study, view, record, figures: printedFigures(study.analysis), across: null };
}

/** A digest that sums up others gets their kernels and, if it has no captures of its own, a finding from those. */
export function withSummary(entry: ReadDigest, summarised: DocRecord[], templates: Templates): ReadDigest {
  // A table that lacked one of its digests would tell of less change than there was.
  const unbuilt = summarised.find(({ date, measurements }) => date && !measurements);
  if (unbuilt)
    throw new InputError(
      `it sums up ${unbuilt.path}, whose figures are not built. Run "ncu-digest build ${unbuilt.number}" first.`,
      entry.study.folder.path,
    );
  const across = acrossOf(summarised);
  const finding = entry.record.finding ?? (across && templates.phrase("across-finding", across.finding));
  return { ...entry, across, record: { ...entry.record, finding } };
}

/** One digest's charts and attachments, and last its page, which must not come before what it shows. */
export async function digestFiles(
  { study, record, view, figures, across }: ReadDigest,
  targets: LinkTargets,
  templates: Templates,
  fingerprints: Fingerprints,
): Promise<Wanted[]> {
  const { project, resolver } = targets;
  const { config } = project;
  const { folder } = study;
  const linksHistory = config.overviews === "committed" && (isMeasured(record) || across);
  const history = linksHistory ? historyHref(project, [record]) : null;
  const { front, attachments, cited } = await detailsOf(study, record, targets, { across, history });
  const advice = `Edit ${folder.path}, not this file.`;
  const charts = chartsOf(view).map(([name, svg]) => ({
    name,
    path: posix.join(assetFolder(config, folder), `${name}.svg`),
    content: stamped(svg, advice),
  }));
  const addresses = Object.fromEntries(charts.map(({ name, path }) => [name, hrefFrom(config.research, path)]));
  const page = renderDigest({ ...view, front, charts: addresses }, templates);
  const assets = [
    ...charts,
    ...distinctBy(attachments, ({ path }) => path).map(({ path, bytes }) => ({ path, content: bytes })),
    ...(record.measurements
      ? [{ path: historyFilePath(config, folder), content: stamped(historyFileText(record.measurements), advice) }]
      : []),
    { path: figuresFilePath(config, folder), content: stamped(figuresFileText(figures), advice) },
  ];
  const asked = distinct(resolver.asked.map(askedText));
  const origin = {
    release: VERSION,
    ...fingerprints.originOf(study),
    surroundings: surroundingsOf(record, asked, resolver.library, config),
    assets: assets.map(({ path }) => posix.basename(path)),
    asked,
    cited: Object.fromEntries([...cited].map(([name, figure]) => [name, printed(figure)])),
  };
  const whole = withRecord(page, { ...record, meant: [...resolver.meant.values()], origin });
  return [...assets, { path: record.path, content: stamped(whole, advice) }];
}
