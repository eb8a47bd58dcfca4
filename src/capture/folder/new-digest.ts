import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { fileBytes, unpacked } from "../../input/text/bytes.js";
import type { DecimalMark } from "../../input/text/numbers.js";
import { isBenchmarkFile } from "../../model/benchmark.js";
import type { SourcePage } from "../../model/code.js";
import type { Run } from "../../model/run.js";
import { isRun } from "../../profile/read-capture.js";
import { requireRepeats } from "../../profile/repeats.js";
import type { Project } from "../../project/config.js";
import type { DataFolder } from "../../project/data-folders.js";
import { LEFTOVER } from "../../project/glob.js";
import type { RunSpec } from "../../project/run-schema.js";
import { expanded } from "../../study/from-files.js";
import { sortCaptures } from "../../study/sort-captures.js";
import { distinct, type NonEmpty } from "../../support/collections.js";
import { inScratch } from "../scratch.js";
import { Cleaner } from "./cleaner.js";
import { writeCompact } from "./compact.js";
import { copyLines } from "./copy-lines.js";
import { createFolder, freeFolder, today, writeDescription } from "./data-folder.js";
import { type GivenFile, readGiven } from "./given-file.js";
import { ownSource, writeSource } from "./own-source.js";
import { provenanceOf, requireOneSetting } from "./provenance.js";

export interface NewOptions {
  number?: string | undefined;
  decimal?: DecimalMark | undefined;
  pairs?: RunSpec["pairs"];
  sameWork?: boolean | undefined;
}

/** One variant's files. Its name is empty where there is only one. */
interface Side {
  variant: string;
  files: GivenFile[];
  runs: NonEmpty<Run>;
}

interface Copied extends Side {
  names: string[];
  sources: string[];
}

const EXTENSION = /(?:\.source)?\.(?:ncu-repz?|csv|tsv|txt)(?:\.gz)?$/i;

async function readSide(variant: string, typed: string[], scratch: string, { decimal }: NewOptions): Promise<Side> {
  const files: GivenFile[] = [];
  for (const path of new Set((await Promise.all(typed.map(expanded))).flat()))
    files.push(await readGiven(path, join(scratch, `${variant}${files.length}.csv`), decimal));
  const captures = files.map(({ capture }) => capture);
  const sorted = sortCaptures(captures, []);
  const runs = [...sorted.runs, ...sorted.counters];
  requireRepeats(runs);
  requireOneSetting(files);
  return { variant, files, runs: runs as NonEmpty<Run> };
}

async function copySides(project: Project, sides: Side[], target: string): Promise<Copied[]> {
  const cleaner = new Cleaner();
  const taken = new Set<string>();

  async function copySide(side: Side): Promise<Copied> {
    const [names, sources]: [string[], string[]] = [[], []];
    const place = (wanted: string, run?: Run): string => {
      let name = (run ? cleaner.fileName(wanted, run) : wanted).replace(/^\.+/, "");
      while (taken.has(name.toLowerCase())) name = `${side.variant || taken.size + 1}-${name}`;
      taken.add(name.toLowerCase());
      names.push(name);
      return join(target, name);
    };
    const keepSource = (stem: string, page: SourcePage, runs: NonEmpty<Run>): void => {
      const own = ownSource(project, page, runs, cleaner);
      if (own) writeSource(own, place(`${stem}.source.csv.gz`, runs[0]));
      sources.push(...(own?.sources ?? []));
    };
    for (const { path, capture, report } of side.files) {
      const stem = basename(path).replace(EXTENSION, "");
      if (isBenchmarkFile(capture))
        await (await import("./store-benchmarks.js")).storeBenchmarks(path, capture, cleaner, place);
      else if (!isRun(capture)) keepSource(stem, capture, side.runs);
      else if (capture.form.endsWith("-timeline")) {
        const { storeTrace, traceFileName } = await import("./store-trace.js");
        storeTrace(capture, place(traceFileName(path), capture));
      } else if (!report)
        await copyLines(unpacked(fileBytes(path)), place(basename(path), capture), cleaner.linesOf(capture));
      else {
        // A build never runs ncu, so a binary report is kept as its pages.
        await writeCompact(fileBytes(report.rawPage), place(`${stem}.csv.gz`, capture), cleaner.linesOf(capture));
        if (report.source) keepSource(stem, report.source, [capture]);
      }
    }
    return { ...side, names, sources };
  }

  const copied: Copied[] = [];
  for (const side of sides) copied.push(await copySide(side));
  return copied;
}

function describeSides(sides: Copied[]): Partial<RunSpec> {
  const shared = provenanceOf(sides.flatMap(({ files }) => files));
  const sources = distinct(sides.flatMap((side) => side.sources));
  const common = { ...shared, sources: sources.length > 0 ? sources : undefined };
  if (sides.length <= 1) {
    const names = sides.flatMap((side) => side.names);
    const byDefault = names.every((name) => /\.(?:csv|trace\.json)(?:\.gz)?$/.test(name) && !LEFTOVER.test(name));
    return { ...common, captures: byDefault ? undefined : names };
  }
  const variants = sides.map(({ variant, files, names }) => {
    const own = provenanceOf(files);
    return [variant, { ...(!isDeepStrictEqual(own, shared) && own), captures: names }];
  });
  return { ...common, variants: Object.fromEntries(variants) };
}

/** Starts a digest from each variant's captures. They are read first, so that a bad one leaves nothing behind. */
export function newDigest(
  project: Project,
  title: string,
  paths: Record<string, string[]>,
  options: NewOptions,
): Promise<DataFolder> {
  const { number, decimal, pairs, sameWork } = options;
  return inScratch(async (scratch) => {
    const folder = freeFolder(project, title, number);
    const sides: Side[] = [];
    for (const [variant, typed] of Object.entries(paths)) sides.push(await readSide(variant, typed, scratch, options));
    const target = createFolder(project, folder);
    try {
      const described = describeSides(await copySides(project, sides, target));
      writeDescription(project, folder, { title, date: today(), decimal, ...described, pairs, sameWork });
    } catch (error) {
      rmSync(target, { recursive: true });
      throw error;
    }
    return folder;
  });
}
