import { posix } from "node:path";
import { findCaptures, resultFiles } from "../../project/capture-files.js";
import type { Project } from "../../project/config.js";
import { destinationOf } from "../../records/note-links.js";
import type { Description } from "../../study/description.js";
import { distinct, present } from "../../support/collections.js";

/** The files that a digest reads, and the captures in its folder that it does not. */
export function inputFiles(
  project: Project,
  { folder, spec, notes }: Description,
): { used: string[]; unused: string[] } {
  const { sets, unused } = findCaptures(project.files, folder.path, spec);
  const named = [...sets.flatMap(({ runs, counters }) => [...runs, ...counters]), ...resultFiles(spec.data)];
  const images = (notes?.marks ?? []).map((mark) =>
    mark.kind === "destination" ? destinationOf(mark.url, project, folder).attachment?.source : null,
  );
  const read = named.map((file) => posix.join(folder.path, file)).filter((path) => project.files.exists(path));
  return { used: distinct(present([spec.path, notes?.path, ...read, ...images])), unused };
}

/** One name for a capture and its further runs. */
export function patternOf(path: string): string {
  return path.replace(/\d+(?=[^\d/]*$)/, "*");
}
