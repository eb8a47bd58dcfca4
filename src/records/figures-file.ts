// A digest's figures are kept beside its charts as its release printed them, for other pages to cite and for
// a later build to tell which conclusions changed.
import { posix } from "node:path";
import { assetFolder, type Config, type Project } from "../project/config.js";
import { groupBy } from "../support/collections.js";
import { authorshipOf } from "./stamp.js";

/** By the name that notes cite. Code stands in backticks, and a conclusion that was not drawn is empty. */
export type PrintedFigures = Map<string, string>;

export function figuresFilePath(config: Config, folder: { id: string }): string {
  return posix.join(assetFolder(config, folder), "figures.txt");
}

/** `tiled.hd.blur.` and `verdict`. */
export function splitFigureName(name: string): [scope: string, last: string] {
  const at = name.lastIndexOf(".") + 1;
  return [name.slice(0, at), name.slice(at)];
}

/** The figures of one scope share a line. */
export function figuresFileText(figures: PrintedFigures): string {
  const lines = [...groupBy([...figures], ([name]) => splitFigureName(name)[0])].map(([scope, own]) =>
    JSON.stringify([scope, Object.fromEntries(own.map(([name, text]) => [name.slice(scope.length), text]))]),
  );
  return `This digest's figures as they were printed, version 1.\n\n${lines.join("\n")}\n`;
}

/** Undefined when the digest has no such file, or an edited one. */
export function storedFigures({ files, config }: Project, folder: { id: string }): PrintedFigures | undefined {
  const text = files.textIfAny(figuresFilePath(config, folder));
  if (authorshipOf(text) !== "generated") return undefined;
  return new Map(
    (text.match(/^\[.*/gm) ?? []).flatMap((line) => {
      const [scope, own]: [string, Record<string, string>] = JSON.parse(line);
      return Object.entries(own).map(([name, printed]) => [scope + name, printed]);
    }),
  );
}
