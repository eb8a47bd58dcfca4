// What a branch changes in the digests: its pages as they will be, against those that its base has.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { withoutMentions } from "../pages/markdown/escape.js";
import { type Doubt, doubtAbout } from "../pages/overview.js";
import { assetFolder, type Project, pagePath } from "../project/config.js";
import { type DataFolder, fileIn, folderAt, RUN_FILE } from "../project/data-folders.js";
import { decode, isWithin, ProjectFiles } from "../project/files.js";
import { changedSince, exportPaths, forkPoint, pathsAt } from "../project/git.js";
import { figuresFilePath } from "../records/figures-file.js";
import { historyFilePath } from "../records/history-file.js";
import type { Library } from "../records/library.js";
import { nameOf, recordLink } from "../records/record-link.js";
import type { DocRecord } from "../records/records.js";
import { readReference } from "../records/references.js";
import { distinct, distinctBy, present } from "../support/collections.js";
import type { InputError } from "../support/errors.js";
import { clip } from "../support/text.js";
import { adrsRestingOn, type RestingAdr, restingAdr } from "./conclusions/adrs.js";
import { comparerFor } from "./conclusions/changed.js";
import type { DifferenceView } from "./conclusions/difference-view.js";
import { conclusionsOnPage } from "./conclusions/on-page.js";
import { type Plan, planBuild } from "./plan.js";
import { RecordsOfBuild } from "./records-of-build.js";
import { regressionsIn, uncomparedIn } from "./regressions.js";
import { patternOf } from "./standing/input-files.js";
import { Shelf } from "./standing/shelf.js";

interface Entry {
  number: string;
  title: string;
  state: "new" | "changed" | "moved" | "removed";
  /** The folder name that a moved digest had. */
  from: string | null;
  finding: string | null;
  /** The base has no page to compare with. */
  unreadable: boolean;
  differences: DifferenceView[];
  moreDifferences: number;
  adrs: RestingAdr[];
  citers: string[];
}

/** A digest that the branch supersedes or otherwise puts in doubt, and the ADRs in force that rest on it. */
interface Doubted {
  name: string | null;
  title: string;
  doubt: Doubt;
  successor: string | null;
  adrs: RestingAdr[];
}

/** GitHub takes 65,536 characters in a comment. Counting bytes stays under that for any text. */
const MOST_BYTES = 65_000;
const MOST_DIFFERENCES = 20;
const MOST_ERRORS = 10;

/** The data folders, present or gone, that these changed files belong to. */
function foldersTouched(changed: string[], { project: { config }, shelf }: Plan): DataFolder[] {
  const below = (parent: string): string[] =>
    changed.flatMap((path) => /^([^./][^/]*)\//.exec(posix.relative(`/${parent}`, `/${path}`))?.[1] ?? []);
  const names = new Set([...below(config.data), ...below(posix.join(config.research, "assets"))]);
  const paths = new Set(changed);
  const existing = shelf.folders.filter(
    ({ id, path }) => names.has(id) || names.has(posix.basename(path)) || paths.has(pagePath(config, id)),
  );
  const inData = present(below(config.data).map((name) => folderAt(posix.join(config.data, name))));
  return distinctBy([...existing, ...inData], ({ path }) => path);
}

/** A refresh stores a digest's measurements anew, but any loss in them is one that the base had too. */
function isRemeasured(folder: DataFolder, changed: string[], { project, shelf }: Plan): boolean {
  const borrowed = shelf.pageOf(folder)?.origin.borrowed ?? [];
  const isData = (path: string): boolean =>
    !path.endsWith(".md") && (isWithin(path, folder.path) || borrowed.includes(patternOf(path)));
  return changed.includes(historyFilePath(project.config, folder)) && changed.some(isData);
}

/** The records of a commit, with the run.yaml and the figures of these folders. */
function shelfAt(commit: string, touched: DataFolder[], { project, shelf }: Plan, scratch: string): Shelf {
  const { files, config } = project;
  const wanted = touched.flatMap((folder) => [
    `${folder.path}/run.yaml`,
    `${folder.path}/run.yml`,
    figuresFilePath(config, folder),
    historyFilePath(config, folder),
  ]);
  const assets = `${assetFolder(config, { id: "" })}/`;
  const isWanted = (path: string): boolean =>
    wanted.includes(path) || (/\.md$/i.test(path) && !path.startsWith(assets) && !path.startsWith(`${config.data}/`));
  const root = exportPaths(files.root, commit, [config.data, config.research, config.adrs], isWanted, scratch);
  const there = new Set(pathsAt(files.root, commit, [`${config.data}/`]));
  const folders = distinctBy([...shelf.folders, ...touched], ({ path }) => path).filter(({ path }) => there.has(path));
  return new Shelf({ files: new ProjectFiles(root), config }, folders);
}

/** The folder that this digest was in the base: one that is gone, with the same slug or the same run.yaml. */
function formerFolder(folder: DataFolder, gone: DataFolder[], base: Project, head: Project): DataFolder | undefined {
  const slugOf = ({ id }: DataFolder): string | null => readReference(id, "digest").slug;
  const specOf = (project: Project, one: DataFolder): string | null => {
    const path = fileIn(project, one, RUN_FILE);
    return path && decode(project.files.bytes(path), false);
  };
  return (
    gone.find((other) => slugOf(other) === slugOf(folder)) ??
    gone.find((other) => specOf(base, other) === specOf(head, folder))
  );
}

function entriesOf(touched: DataFolder[], plan: Plan, base: Shelf): (Entry & { folder: DataFolder })[] {
  const { project, library, shelf } = plan;
  const wasThere = ({ path }: DataFolder): boolean => base.folders.some((other) => other.path === path);
  const gone = new Set(touched.filter((folder) => !shelf.folders.includes(folder) && wasThere(folder)));
  const compare = comparerFor(plan);
  const entry = (folder: DataFolder, state: Entry["state"], former = folder): Entry & { folder: DataFolder } => {
    const old = conclusionsOnPage(base, former);
    const { differences, citers } = compare(folder, old);
    const record = library.at(pagePath(project.config, folder.id)) ?? base.pageOf(former);
    return {
      folder,
      number: folder.number,
      title: clip(record?.title ?? folder.id, 200),
      state,
      from: former === folder ? null : former.id,
      finding: record?.finding ?? null,
      unreadable: !old && (state === "changed" || state === "moved"),
      differences: differences.slice(0, MOST_DIFFERENCES),
      moreDifferences: Math.max(0, differences.length - MOST_DIFFERENCES),
      adrs: adrsRestingOn(record, library, state === "changed" || state === "new" ? null : former),
      citers,
    };
  };
  const entries = touched
    .filter((folder) => shelf.folders.includes(folder) && plan.conclusionsOf(folder))
    .map((folder) => {
      if (wasThere(folder)) return entry(folder, "changed");
      const former = formerFolder(folder, [...gone], base.project, project);
      return former && gone.delete(former) ? entry(folder, "moved", former) : entry(folder, "new");
    });
  return [...entries, ...[...gone].map((folder) => entry(folder, "removed"))];
}

function doubtedSince(base: Library, head: Library): Doubted[] {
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

/** A Markdown comment on what the working tree changes in the digests since it left `ref`. Empty if nothing moved. */
export async function pullRequestSummary(
  project: Project,
  ref: string,
): Promise<{ markdown: string; errors: InputError[] }> {
  const { files } = project;
  const commit = forkPoint(files.root, ref);
  const plan = await planBuild(project);
  const changed = distinct([...changedSince(files.root, commit), ...plan.changes.map(({ path }) => path)]);
  const touched = foldersTouched(changed, plan);
  const scratch = mkdtempSync(join(tmpdir(), "ncu-digest-"));
  try {
    const base = shelfAt(commit, touched, plan, scratch);
    const all = entriesOf(touched, plan, base);
    const digests = all.filter(
      ({ state, unreadable, differences }) => state !== "changed" || unreadable || differences.length > 0,
    );
    const remeasured = all
      .filter(({ state, folder }) => state !== "moved" && isRemeasured(folder, changed, plan))
      .map(({ folder }) => folder);
    const regressions = await regressionsIn(plan, remeasured);
    const uncompared = await uncomparedIn(plan, remeasured);
    const doubted = doubtedSince(new RecordsOfBuild(base, plan.studies).library(), plan.library);
    const stale = plan.changes.map(({ path }) => path).filter((path) => path.endsWith(".md"));
    const errors = plan.errors.slice(0, MOST_ERRORS).map(({ message }) => clip(message, 300));
    const lengths = [digests, regressions, uncompared, doubted].map(({ length }) => length);
    if (Math.max(...lengths, stale.length, errors.length) === 0) return { markdown: "", errors: [] };
    for (let shown = Math.max(...lengths); ; shown = Math.floor(shown * 0.8)) {
      const rendered = plan.templates.render("pull-request", {
        base: ref,
        regressions: regressions.slice(0, shown),
        moreRegressions: Math.max(0, regressions.length - shown),
        uncompared: uncompared.slice(0, shown),
        doubted: doubted.slice(0, shown),
        moreDoubted: Math.max(0, doubted.length - shown),
        digests: digests.slice(0, shown) as Entry[],
        omitted: Math.max(0, digests.length - shown),
        stale,
        errors,
      });
      const markdown = withoutMentions(rendered);
      if (shown === 0 || Buffer.byteLength(markdown) <= MOST_BYTES) return { markdown, errors: plan.errors };
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
