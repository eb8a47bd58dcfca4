import type { Project } from "../../project/config.js";
import { type DataFolder, fileIn, folderNamed, NOTES_FILE } from "../../project/data-folders.js";
import { MENTION } from "../../records/references.js";
import { readCitation } from "../../study/citations.js";
import { distinct, groupBy } from "../../support/collections.js";
import { fold, lineAt } from "../../support/text.js";

interface Citing {
  folder: DataFolder;
  path: string;
  line: number;
  digest: string;
  /** Empty for a mention. */
  figure: string;
}

function citationsOf(project: Project, folder: DataFolder): Citing[] {
  const path = fileIn(project, folder, NOTES_FILE);
  if (!path) return [];
  const notes = project.files.textIfAny(path);
  const at = ({ index }: RegExpExecArray): Pick<Citing, "folder" | "path" | "line"> => ({
    folder,
    path,
    line: lineAt(notes, index),
  });
  return [
    ...[...notes.matchAll(/\{\{ *(.+?) *\}\}/g)].map((match) => {
      const { digest, name } = readCitation(match[1] ?? "");
      return { ...at(match), digest: digest ?? folder.id, figure: fold(name) };
    }),
    ...[...notes.matchAll(MENTION)].flatMap((match) =>
      match[2] ? [{ ...at(match), digest: match[2], figure: "" }] : [],
    ),
  ];
}

/** For a digest, the lines of any notes that cite a changed figure, and the other notes that cite it at all. */
export function citersIn(project: Project, folders: DataFolder[]): (cited: DataFolder, changed: string[]) => string[] {
  let byNumber: Map<number, Citing[]> | undefined;
  return (cited, changed) => {
    byNumber ??= groupBy(
      folders.flatMap((folder) => citationsOf(project, folder)),
      ({ digest }) => Number.parseInt(digest, 10),
    );
    const names = new Set(changed.map(fold));
    const own = byNumber.get(Number(cited.number))?.filter(({ digest }) => folderNamed([cited], digest)) ?? [];
    return [...groupBy(own, ({ path }) => path)].flatMap(([path, citations]) => {
      const lines = distinct(citations.filter(({ figure }) => names.has(figure)).map(({ line }) => `${path}:${line}`));
      return lines.length > 0 || citations[0].folder.id === cited.id ? lines : [path];
    });
  };
}
