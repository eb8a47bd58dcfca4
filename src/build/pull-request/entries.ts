import { type Project, pagePath } from "../../project/config.js";
import { type DataFolder, RUN_FILE, textIn } from "../../project/data-folders.js";
import { readReference } from "../../records/references.js";
import { clip } from "../../support/text.js";
import { adrsRestingOn, type RestingAdr } from "../conclusions/adrs.js";
import { comparerFor } from "../conclusions/changed.js";
import type { DifferenceView } from "../conclusions/difference-view.js";
import { conclusionsOnPage } from "../conclusions/on-page.js";
import type { Plan } from "../plan.js";
import type { Shelf } from "../standing/shelf.js";

export interface Entry {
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

const MOST_DIFFERENCES = 20;

/** The folder that this digest was in the base: one that is gone, with the same slug or the same run.yaml. */
function formerFolder(folder: DataFolder, gone: DataFolder[], base: Project, head: Project): DataFolder | undefined {
  const slugOf = ({ id }: DataFolder): string | null => readReference(id, "digest").slug;
  return (
    gone.find((other) => slugOf(other) === slugOf(folder)) ??
    gone.find((other) => textIn(base, other, RUN_FILE) === textIn(head, folder, RUN_FILE))
  );
}

export function entriesOf(touched: DataFolder[], plan: Plan, base: Shelf): (Entry & { folder: DataFolder })[] {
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
