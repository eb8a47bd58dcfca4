import { rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { exportedPage } from "../../input/ncu/binary-report.js";
import { fileBytes, unpacked } from "../../input/text/bytes.js";
import type { DecimalMark } from "../../input/text/numbers.js";
import type { Run } from "../../model/run.js";
import { readRun } from "../../profile/read-run.js";
import { requireRepeats } from "../../profile/repeats.js";
import type { Project } from "../../project/config.js";
import type { DataFolder } from "../../project/data-folders.js";
import { LEFTOVER } from "../../project/glob.js";
import { Cleaner } from "./cleaner.js";
import { writeCompact } from "./compact.js";
import { copyLines } from "./copy-lines.js";
import { createFolder, freeFolder, today, writeDescription } from "./data-folder.js";

export interface NewOptions {
  number?: string | undefined;
  decimal?: DecimalMark | undefined;
}

interface Checked {
  path: string;
  run: Run;
  isReport: boolean;
}

async function check(path: string, decimal: DecimalMark | undefined): Promise<Checked> {
  let isReport = false;
  const exportReport = (): AsyncIterable<Uint8Array> => {
    isReport = true;
    return exportedPage(resolve(path), "raw");
  };
  return { path, run: await readRun({ name: path, bytes: fileBytes(path), exportReport }, { decimal }), isReport };
}

/** Starts a digest from captures that exist. They are read first, so that a bad one leaves nothing behind. */
export async function newDigest(
  project: Project,
  title: string,
  paths: string[],
  { number, decimal }: NewOptions,
): Promise<DataFolder> {
  const folder = freeFolder(project, title, number);
  const checked: Checked[] = [];
  for (const path of new Set(paths)) checked.push(await check(path, decimal));
  requireRepeats(checked.map(({ run }) => run));
  const target = createFolder(project, folder);
  try {
    const names: string[] = [];
    const cleaner = new Cleaner();
    for (const { path, run, isReport } of checked) {
      const own = cleaner.fileName(isReport ? `${basename(path, ".ncu-rep")}.csv.gz` : basename(path), run);
      let name = own.replace(/^\.+/, "");
      while (names.some((other) => other.toLowerCase() === name.toLowerCase())) name = `${names.length + 1}-${name}`;
      names.push(name);
      // A build never runs ncu, so a binary report is kept as its CSV.
      if (isReport) await writeCompact(exportedPage(resolve(path), "raw"), join(target, name), cleaner.linesOf(run));
      else await copyLines(unpacked(fileBytes(path)), join(target, name), cleaner.linesOf(run));
    }
    const byDefault = names.every((name) => /\.csv(?:\.gz)?$/.test(name) && !LEFTOVER.test(name));
    writeDescription(project, folder, {
      title,
      date: today(),
      ...(decimal && { decimal }),
      ...(!byDefault && { captures: names }),
    });
  } catch (error) {
    rmSync(target, { recursive: true });
    throw error;
  }
  return folder;
}
