// What history needs of a digest is kept in a file beside its charts, so that the page stays short for its reviewer.
import { posix } from "node:path";
import { type MeasuredDigest, type Measurements, measurementsSchema } from "../history/measurements.js";
import { assetFolder, type Config, type Project } from "../project/config.js";
import type { DataFolder } from "../project/data-folders.js";
import { decode } from "../project/files.js";
import type { DocRecord } from "./records.js";
import { type Reference, readReference } from "./references.js";
import { authorshipOf } from "./stamp.js";
import { canSupersede } from "./status.js";

export function historyFilePath(config: Config, folder: DataFolder): string {
  return posix.join(assetFolder(config, folder), "history.txt");
}

/** Each series and kernel starts a line, to keep diffs small. */
export function historyFileText(measurements: Measurements): string {
  const json = JSON.stringify(measurements).replace(
    /(?<=[[,])(?=\{"(?:variant|label)":)|(?<=,)(?="(?:changes|advice|figures)":)/g,
    "\n",
  );
  return `This digest's figures for the history page, version 1.\n\n${json}\n`;
}

/** Undefined when the digest has no such file, or an edited or damaged one. */
export function storedMeasurements({ files, config }: Project, folder: DataFolder): Measurements | undefined {
  const path = historyFilePath(config, folder);
  if (!files.exists(path)) return undefined;
  const text = decode(files.bytes(path), false);
  if (authorshipOf(text) !== "generated") return undefined;
  try {
    return measurementsSchema.safeParse(JSON.parse(text.slice(text.indexOf("\n{")))).data;
  } catch {
    return undefined;
  }
}

export type MeasuredRecord = Pick<
  DocRecord,
  "number" | "slug" | "path" | "date" | "status" | "workstream" | "supersedes" | "measurements"
>;

/** The records that history can use. Hand-written digests and pages of the first record version have no measurements. */
export function measuredDigests(records: MeasuredRecord[]): MeasuredDigest[] {
  const pathsOf = (references: Reference[]): string[] =>
    references.flatMap(({ number, slug }) =>
      records.filter((one) => (slug ? one.slug === slug : one.number === number)).map(({ path }) => path),
    );
  const superseded = new Set(
    records.flatMap(({ supersedes, status }) => (canSupersede(status) ? pathsOf(supersedes) : [])),
  );
  return records.flatMap(({ number, path, date, status, workstream, supersedes, measurements }) => {
    if (!number || !date || !measurements) return [];
    const continued = measurements.continues?.map((typed) => readReference(typed, "digest")) ?? [];
    const isSuperseded = superseded.has(path) || /^(?:super[sc]eded|replaced|obsolete|deprecated)/i.test(status ?? "");
    return [
      { number, path, date, workstream, continues: pathsOf([...continued, ...supersedes]), isSuperseded, measurements },
    ];
  });
}
