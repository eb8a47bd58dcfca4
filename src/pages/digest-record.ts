import type { ProfiledSeries } from "../diagnose/profile.js";
import { functionName } from "../identity/parse-name.js";
import { type Config, pagePath } from "../project/config.js";
import { type ListKey, listedReference } from "../records/listed.js";
import { PageScan } from "../records/page-scan.js";
import type { DocRecord, KernelTime } from "../records/records.js";
import type { Reference } from "../records/references.js";
import { successionOf } from "../records/succession.js";
import type { Analysis } from "../study/analysis.js";
import type { Study } from "../study/from-folder.js";
import { measurementsOf, shortOrNull } from "../study/history-measurements.js";
import { distinct, distinctBy } from "../support/collections.js";
import { focusOf } from "./digest.js";

const MOST_NAMES = 30;

/** In a comparison, the best candidate's and the baseline's, which are given only if they can be compared. */
function timeOf({ comparison }: Analysis, { workload, profile }: ProfiledSeries): KernelTime | undefined {
  const total = comparison?.candidates[0]?.workloads.find((entry) => entry.workload === workload)?.total;
  if (comparison && (!total || total.reason === "not-comparable")) return undefined;
  const ns = shortOrNull(total ? (total.candidate?.mean ?? null) : profile.totalNs);
  return ns ? { workload, ns, baselineNs: shortOrNull(total?.baseline?.mean ?? null) } : undefined;
}

function functionsOf({ series }: Analysis): string[] {
  const names = series.flatMap(({ profile }) =>
    profile.kernels.slice(0, MOST_NAMES).map(({ name }) => functionName(name)),
  );
  return distinct(names).filter((name) => !/^(?:kernel\d*|main)$/i.test(name));
}

/** How other pages see this digest. It rests on the data folder alone, so one build settles every link. */
export function recordOf(study: Study, config: Config, finding: string | null): DocRecord {
  const { folder, spec, notes, analysis } = study;
  const focus = focusOf(analysis);
  const { title, status = "Active", workstream } = spec.data;
  const scan = new PageScan(notes?.source ?? "", folder.path, config);
  const listed = (key: ListKey): Reference[] =>
    (spec.data[key] ?? []).map((typed) => listedReference(typed, key, config));
  return {
    kind: "digest",
    number: folder.number,
    slug: folder.id.slice(folder.number.length + 1).toLowerCase(),
    path: pagePath(config, folder.id),
    title,
    status,
    workstream: workstream ?? null,
    adrs: [...listed("adrs"), ...scan.referencesIn(workstream ?? "").filter(({ kind }) => kind === "adr")],
    cites: distinctBy(
      [...listed("related"), ...listed("summarises"), ...listed("continues"), ...scan.cites].filter(
        ({ kind }) => kind === "digest",
      ),
      (reference) => JSON.stringify(reference),
    ),
    supersedes: listed("supersedes"),
    supersededBy: successionOf({ status }, "digest", scan).supersededBy,
    names: scan.names.slice(0, MOST_NAMES),
    verdict: analysis.sweeps.some(({ baseline }) => baseline) ? null : (analysis.comparison?.verdict ?? null),
    finding,
    kernels: functionsOf(analysis).slice(0, MOST_NAMES),
    summarises: listed("summarises"),
    date: spec.data.date,
    time: focus && timeOf(analysis, focus),
    measurements: measurementsOf(study, { focus }),
  };
}
