import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { capturesOf } from "../model/series.js";
import { type Capped, capped } from "../pages/capped.js";
import { worded } from "../pages/finding.js";
import { withoutMentions } from "../pages/markdown/escape.js";
import { resultFiles } from "../project/capture-files.js";
import { CONFIG_FILE, openProject, type Project, pagePath } from "../project/config.js";
import { type DataFolder, fileIn, folderAt, listDataFolders, RUN_FILE } from "../project/data-folders.js";
import { decode, isWithin } from "../project/files.js";
import { changedSince, exportPaths, forkPoint } from "../project/git.js";
import type { Library } from "../records/library.js";
import { recordIn } from "../records/page-record.js";
import { nameOf } from "../records/record-link.js";
import type { DocRecord } from "../records/records.js";
import { type Reference, readReference } from "../records/references.js";
import { type Difference, differences } from "../study/changes.js";
import { readSpec } from "../study/description.js";
import { loadStudy } from "../study/from-folder.js";
import { distinct, distinctBy, present } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { clip } from "../support/text.js";
import { type Plan, type PlannedDigest, planBuild } from "./plan.js";

interface Entry {
  number: string;
  title: string;
  state: "new" | "changed" | "moved" | "removed";
  /** The folder name that a moved digest had. */
  from?: string;
  finding: string | null;
  unreadable: boolean;
  differences: Capped<Difference>;
  adrs: { name: string | null; title: string; status: string | null }[];
}

/** GitHub takes 65,536 characters in a comment. Counting bytes stays under that for any text. */
const MOST_BYTES = 65_000;
const MOST_DIFFERENCES = 20;
const MOST_ERRORS = 10;

function adrsOf(record: DocRecord, library: Library, former: Reference = record): Entry["adrs"] {
  // By number too, since an ADR that cites a removed digest no longer resolves to it.
  const cites = (adr: DocRecord): boolean =>
    adr.cites.some(
      (cited) =>
        cited.kind === "digest" &&
        [record, former].some(({ number, slug }) =>
          cited.slug === null ? cited.number === number : cited.slug === slug,
        ),
    );
  const adrs = distinct([
    ...library.resolveAll(record.adrs),
    ...library.records.filter((other) => other.kind === "adr" && cites(other)),
  ]);
  return adrs.map((adr) => ({ name: nameOf(adr), title: adr.title, status: adr.status }));
}

function entryFor(record: DocRecord, state: Entry["state"], library: Library): Entry {
  return {
    number: record.number ?? "",
    title: clip(record.title, 200),
    state,
    finding: record.finding,
    unreadable: false,
    differences: capped([], 0),
    adrs: adrsOf(record, library),
  };
}

/** The folder that this digest was in the base: one that is gone, with the same slug or the same run.yaml. */
function formerFolder(
  { study }: PlannedDigest,
  gone: DataFolder[],
  base: Project,
  { files }: Project,
): DataFolder | undefined {
  if (base.files.exists(study.folder.path)) return undefined;
  const slugOf = ({ id }: DataFolder): string | null => readReference(id, "digest").slug;
  const hasSameSpec = (folder: DataFolder): boolean => {
    const path = fileIn(base, folder, RUN_FILE);
    return path !== null && decode(base.files.bytes(path), false) === files.text(study.spec.path);
  };
  return gone.find((folder) => slugOf(folder) === slugOf(study.folder)) ?? gone.find(hasSameSpec);
}

async function changedEntry(
  { study, record }: PlannedDigest,
  former: DataFolder | undefined,
  base: Project,
  library: Library,
): Promise<Entry> {
  if (!former && !base.files.exists(study.folder.path)) return entryFor(record, "new", library);
  // ADRs are frozen, so they still cite a moved digest by its old name.
  const entry: Entry = former
    ? {
        ...entryFor(record, "moved", library),
        from: former.id,
        adrs: adrsOf(record, library, readReference(former.id, "digest")),
      }
    : entryFor(record, "changed", library);
  try {
    return {
      ...entry,
      differences: capped(
        differences((await loadStudy(base, readSpec(base, former ?? study.folder))).analysis, study.analysis),
        MOST_DIFFERENCES,
      ),
    };
  } catch (error) {
    if (error instanceof InputError) return { ...entry, unreadable: true };
    throw error;
  }
}

function removedEntry(folder: DataFolder, base: Project, { library, templates }: Plan): Entry {
  const path = pagePath(base.config, folder.id);
  const stored = base.files.exists(path) ? recordIn(path, base.files.text(path)) : null;
  const bare = {
    path,
    title: folder.id,
    status: null,
    workstream: null,
    adrs: [],
    cites: [],
    supersedes: [],
    supersededBy: [],
    names: [],
    verdict: null,
    finding: null,
  };
  return entryFor(
    stored ? worded(stored, templates) : { ...readReference(folder.id, "digest"), ...bare },
    "removed",
    library,
  );
}

async function entriesSince(project: Project, plan: Plan, commit: string, scratch: string): Promise<Entry[]> {
  const { files, config } = project;
  const changed = [...changedSince(files.root, commit), ...plan.changes.map(({ path }) => path)];
  const inputsOf = ({ study }: PlannedDigest): string[] => {
    const captures = study.analysis.series.flatMap(capturesOf).map(({ file }) => file);
    return [
      study.folder.path,
      ...[...captures, ...resultFiles(study.spec.data)].map((file) => posix.join(study.folder.path, file)),
    ];
  };
  const touched = plan.digests.filter((digest) =>
    changed.some((path) => isWithin(path, digest.study.folder.path) || digest.paths.includes(path)),
  );
  const existing = new Set(listDataFolders(project).folders.map(({ path }) => path));
  const inData = changed
    .filter((path) => isWithin(path, config.data))
    .map((path) => posix.relative(`/${config.data}`, `/${path}`).split("/"));
  const gone = distinctBy(
    present(inData.map(([name = "", file]) => (file ? folderAt(posix.join(config.data, name)) : null))),
    ({ path }) => path,
  ).filter(({ path }) => !existing.has(path));
  const wanted = distinct([
    CONFIG_FILE,
    ...plan.digests.map(({ study }) => study.spec.path),
    ...touched.flatMap(inputsOf),
    ...gone.flatMap(({ id, path }) => [path, pagePath(config, id)]),
  ]);
  const base = openProject(exportPaths(files.root, commit, wanted, scratch));
  const entries: Entry[] = [];
  const removed = new Set(gone);
  for (const digest of touched) {
    const former = formerFolder(digest, [...removed], base, project);
    if (former) removed.delete(former);
    entries.push(await changedEntry(digest, former, base, plan.library));
  }
  const moved = entries.filter(
    (entry) => entry.state !== "changed" || entry.unreadable || entry.differences.rows.length > 0,
  );
  return [...moved, ...[...removed].map((folder) => removedEntry(folder, base, plan))];
}

/** A Markdown comment on what the working tree changes in the digests since it left `ref`. Empty if nothing moved. */
export async function pullRequestSummary(
  project: Project,
  ref: string,
): Promise<{ markdown: string; errors: InputError[] }> {
  const commit = forkPoint(project.files.root, ref);
  const plan = await planBuild(project);
  const scratch = mkdtempSync(join(tmpdir(), "ncu-digest-"));
  const entries = await entriesSince(project, plan, commit, scratch).finally(() =>
    rmSync(scratch, { recursive: true, force: true }),
  );
  const stale = plan.changes.map(({ path }) => path).filter((path) => path.endsWith(".md"));
  const errors = plan.errors.slice(0, MOST_ERRORS).map(({ message }) => clip(message, 300));
  if (entries.length + stale.length + errors.length === 0) return { markdown: "", errors: [] };
  for (let shown = entries.length; ; shown = Math.floor(shown * 0.8)) {
    const rendered = plan.templates.render("pull-request", {
      base: ref,
      digests: entries.slice(0, shown),
      omitted: entries.length - shown,
      stale,
      errors,
    });
    const markdown = withoutMentions(rendered);
    if (shown === 0 || Buffer.byteLength(markdown) <= MOST_BYTES) return { markdown, errors: plan.errors };
  }
}
