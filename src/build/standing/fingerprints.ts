// Pages store these fingerprints and later releases check them, so the way they are made must never change.
import { createHash } from "node:crypto";
import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { posix, sep } from "node:path";
import { CONFIG_FILE, type Project } from "../../project/config.js";
import { LEFTOVER } from "../../project/glob.js";
import type { Origin } from "../../records/page-record.js";
import type { Description } from "../../study/description.js";
import { distinct, remember } from "../../support/collections.js";
import { fingerprintOf } from "../../support/fingerprint.js";
import { inputFiles, patternOf } from "./input-files.js";
import { ownTemplates, settingsIn, wordsDigests } from "./settings.js";

const CARRIAGE_RETURN = 13;
const BYTE_ORDER_MARK = Buffer.from("\ufeff");
/** Saved reports are large, and mostly lie unused beside their tables. */
const SELDOM_READ = /^\.|\.n(?:cu|sys)-rep$/;
const chunk = Buffer.allocUnsafe(1 << 20);

/** Carriage returns are left out of what Git takes for text, since it may add or remove them, as editors do a leading mark. */
function contentHash(absolute: string): string {
  const hash = createHash("sha256");
  const file = openSync(absolute, "r");
  try {
    let isText: boolean | undefined;
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) {
      const isMarked = isText === undefined && BYTE_ORDER_MARK.equals(chunk.subarray(0, Math.min(size, 3)));
      const bytes = chunk.subarray(isMarked ? 3 : 0, size);
      isText ??= !bytes.subarray(0, 8000).includes(0);
      if (isText && bytes.includes(CARRIAGE_RETURN))
        hash.update(bytes.toString("latin1").replaceAll("\r", ""), "latin1");
      else hash.update(bytes);
    }
  } finally {
    closeSync(file);
  }
  return hash.digest("base64");
}

/** The fingerprints of one build, which reads each file once. */
export class Fingerprints {
  readonly settings: string;
  private readonly hashes = new Map<string, string>();
  private readonly listings = new Map<string, string[]>();
  /** Plain files in folders that were checked, which need no check of their own. */
  private readonly located = new Map<string, string>();

  constructor(private readonly project: Project) {
    this.settings = fingerprintOf(
      settingsIn(project.files.textIfAny(CONFIG_FILE)) + this.ofFiles(ownTemplates(project).filter(wordsDigests)),
    );
  }

  /** What a page records of the files that it was made from. */
  originOf(description: Description): Pick<Origin, "inputs" | "settings" | "borrowed"> {
    const { used } = inputFiles(this.project, description);
    const borrowed = used.filter((path) => posix.dirname(path) !== description.folder.path);
    return { inputs: this.ofFiles(used), settings: this.settings, borrowed: distinct(borrowed.map(patternOf)) };
  }

  ofFiles(paths: string[]): string {
    const hashOf = (path: string): string =>
      remember(this.hashes, path, () => contentHash(this.located.get(path) ?? this.project.files.locate(path)));
    const lines = paths.map((path) => `${path.normalize()} ${hashOf(path)}`);
    return fingerprintOf(lines.sort().join("\n"));
  }

  /** Most digests read all of their folder and what they borrow. If that guess fits, run.yaml need not be parsed. */
  likelyInputs(folder: string, borrowed: string[]): string[] {
    const lent = distinct(borrowed.map((pattern) => posix.dirname(pattern))).flatMap((other) => this.filesIn(other));
    return [...this.filesIn(folder), ...lent.filter((path) => borrowed.includes(patternOf(path)))];
  }

  private filesIn(folder: string): string[] {
    return remember(this.listings, folder, () => {
      const absolute = this.project.files.locate(folder);
      return readdirSync(absolute, { withFileTypes: true }).flatMap((entry) => {
        if (!entry.isFile() || SELDOM_READ.test(entry.name) || LEFTOVER.test(entry.name)) return [];
        const path = folder === "." ? entry.name : `${folder}/${entry.name}`;
        this.located.set(path, absolute + sep + entry.name);
        return [path];
      });
    });
  }
}
