import { posix } from "node:path";
import type { ProjectFiles } from "./files.js";

/** The path of each template in a folder and its subfolders. */
export function templatesBelow(files: ProjectFiles, folder: string): string[] {
  return files.list(folder).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    return entry.isDirectory() ? templatesBelow(files, path) : path.endsWith(".hbs") ? [path] : [];
  });
}
