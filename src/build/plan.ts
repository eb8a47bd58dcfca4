import { analysisView } from "../pages/digest.js";
import { recordOf } from "../pages/digest-record.js";
import { findingOf, worded } from "../pages/finding.js";
import { projectTemplates } from "../pages/markdown/overrides.js";
import type { Templates } from "../pages/markdown/templates.js";
import { overviewOf } from "../pages/overview.js";
import type { Project } from "../project/config.js";
import { assetFolder, pagePath } from "../project/config.js";
import { type DataFolder, findFolder, listDataFolders, padded } from "../project/data-folders.js";
import { Library } from "../records/library.js";
import { movesAmong, strandedBy } from "../records/moves.js";
import type { DocRecord } from "../records/records.js";
import type { Reference } from "../records/references.js";
import { ChangedTarget, Resolver } from "../records/resolver.js";
import { holdersOf, readTree, type Tree } from "../records/tree.js";
import { type Description, readDescription } from "../study/description.js";
import type { Progress } from "../study/from-files.js";
import type { Study } from "../study/from-folder.js";
import { Studies } from "../study/studies.js";
import { distinct, present } from "../support/collections.js";
import { asInputError, InputError } from "../support/errors.js";
import { digestFiles, type ReadDigest, withSummary } from "./digest-page.js";
import { historyChanges, historyHref } from "./history-page.js";
import { overviewChanges } from "./overview-page.js";
import { changesFor, leftoversIn, type PlannedFile } from "./planned-file.js";

export interface PlanOptions {
  /** Digests to build, by number or folder name; all when empty. */
  only?: string[] | undefined;
  /** Overwrite their pages even if edited by hand. */
  force?: boolean | undefined;
  onProgress?: Progress | undefined;
  /** The name that a digest had until just now. */
  renamed?: Reference;
}

export interface PlannedDigest {
  study: Study;
  record: DocRecord;
  /** The page, charts and attachments that it generates. */
  paths: string[];
}

/** What a build would do. Making it writes nothing. */
export interface Plan {
  changes: PlannedFile[];
  digests: PlannedDigest[];
  orphans: string[];
  library: Library;
  templates: Templates;
  errors: InputError[];
  warnings: InputError[];
}

/** Old clashes are history; a generated digest may not add one. */
function requireOwnNumber(folder: DataFolder, folders: DataFolder[], tree: Tree): void {
  const rival = holdersOf(folder.number, folders, tree).find((other) => other !== folder);
  if (!rival) return;
  const numbers = [...folders, ...tree.handWritten.filter(({ kind }) => kind === "digest")].map(({ number }) =>
    Number(number),
  );
  const free = padded(Math.max(...numbers) + 1);
  throw new InputError(
    `number ${folder.number} is taken by ${rival.path}. If this is the newer one, run "ncu-digest renumber ${folder.id} ${free}".`,
    folder.path,
  );
}

export async function planBuild(
  project: Project,
  { only = [], force = false, onProgress, renamed }: PlanOptions = {},
): Promise<Plan> {
  const { files, config } = project;
  const { folders, errors } = listDataFolders(project);
  const chosen = only.length > 0 ? distinct(only.map((name) => findFolder(folders, name))) : folders;
  const { templates, warnings } = await projectTemplates(project);
  const tree = readTree(project, folders);
  // One bad digest does not stop the others.
  const attempt = async <T>(path: string, step: () => T | Promise<T>): Promise<T | null> => {
    try {
      return await step();
    } catch (error) {
      errors.push(asInputError(error, path));
      return null;
    }
  };
  const stored = [...tree.generated].map(([path, record]) => [path, worded(record, templates)] as const);
  const libraryWith = (fresh: { record: DocRecord }[]): Library => {
    const records = new Map<string, DocRecord>([
      ...stored,
      ...fresh.map(({ record }) => [record.path, record] as const),
    ]);
    return new Library(
      [...present(folders.map(({ id }) => records.get(pagePath(config, id)))), ...tree.handWritten],
      tree.excluded,
      config,
    );
  };

  const described: Description[] = [];
  for (const folder of chosen) {
    await attempt(folder.path, () => {
      requireOwnNumber(folder, folders, tree);
      described.push(readDescription(project, folder));
    });
  }
  const studies = new Studies(project, folders, described, onProgress);
  const alone: Omit<ReadDigest, "across">[] = [];
  for (const { folder } of described) {
    await attempt(folder.path, async () => {
      const study = await studies.of(folder);
      const view = analysisView(study.analysis);
      alone.push({ study, view, record: recordOf(study, config, findingOf(view, templates)) });
    });
  }

  let summarisable: Library | undefined;
  const pages = new Set(folders.map(({ id }) => pagePath(config, id)));
  const read: ReadDigest[] = [];
  for (const entry of alone) {
    await attempt(entry.study.folder.path, () =>
      read.push(withSummary(entry, () => (summarisable ??= libraryWith(alone)), pages, config, templates)),
    );
  }

  const planned = libraryWith(read);
  const moves = movesAmong(folders, { ...tree, known: present([renamed, ...tree.known]) });
  warnings.push(...strandedBy(moves, tree, planned));
  const changes: PlannedFile[] = [];
  const digests: PlannedDigest[] = [];
  for (const entry of read) {
    const { study, record } = entry;
    await attempt(study.folder.path, async () => {
      const earlier = tree.generated.get(record.path)?.meant ?? [];
      const resolver = new Resolver(planned, { folders, moves, earlier });
      const made = await digestFiles(entry, { project, studies, resolver }, templates);
      const notes = `${study.folder.path}/notes.md`;
      const remedies = {
        force: `ncu-digest build ${study.folder.number} --force`,
        edited: `Move that text to ${notes}`,
        handWritten: `Give the data folder another name, or move the text to ${notes}`,
      };
      changes.push(
        ...changesFor(files, made.wanted, remedies, force),
        ...leftoversIn(files, assetFolder(config, study.folder), made.wanted),
      );
      warnings.push(...study.warnings, ...made.warnings);
      digests.push({ study, record, paths: made.wanted.map(({ path }) => path) });
    });
  }

  // The index describes the pages as they will be, so a digest that failed keeps its old row.
  const library = digests.length === read.length ? planned : libraryWith(digests);
  const generated = library.records.filter(({ path }) => pages.has(path));
  const overview = { ...overviewOf(library, config.research), historyPage: historyHref(project, generated) };
  // The old index is what tells of a move, so it stays until each reference to the old number is settled.
  const isUnsettled = moves.length > 0 && errors.some((error) => error instanceof ChangedTarget);
  for (const name of isUnsettled ? [] : (["index", "decisions"] as const)) {
    await attempt(config.research, () =>
      changes.push(...overviewChanges(project, overview, templates, name, force && only.length === 0)),
    );
  }
  if (!isUnsettled) {
    await attempt(config.research, () =>
      changes.push(
        ...historyChanges(project, generated, templates, {
          force: force && only.length === 0,
          hasOrphans: tree.orphans.length > 0,
        }),
      ),
    );
  }
  return { changes, digests, orphans: tree.orphans, library, templates, errors, warnings };
}
