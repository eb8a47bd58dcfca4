import { posix } from "node:path";
import { git, pathsIn, untracked } from "../../project/git.js";
import { rankBy, remember } from "../../support/collections.js";

const WORKING_TREE = -1;

/** When some paths last changed, from one walk down the first parents. A merge then counts as one commit, as a squash does. */
export class GitPast {
  /** Without Git, or in a shallow clone, some changes cannot be seen. */
  readonly isWhole: boolean;
  private readonly commits: string[] = [];
  /** For each file, its newest commit's place in `commits`. */
  private readonly committed = new Map<string, number>();
  /** For each file and folder, the files at or below it with the place of each change, newest first. */
  private readonly changes = new Map<string, [file: string, at: number][]>();
  private readonly untracked: Set<string>;

  constructor(
    private readonly root: string,
    paths: string[],
  ) {
    const names = ["--name-only", "--no-renames", "--relative", "-z"];
    const log = git(root, [
      "log",
      "--first-parent",
      "-m",
      "--root",
      "--no-show-signature",
      "--format=%x01%H",
      ...names,
      "--",
      ...paths,
    ]);
    this.isWhole = Boolean(log) && git(root, ["rev-parse", "--is-shallow-repository"])?.trim() !== "true";
    this.untracked = new Set(log ? untracked(root, paths) : []);
    const edited = log ? pathsIn(git(root, ["diff", ...names, "HEAD", "--", ...paths])) : [];
    for (const file of [...this.untracked, ...edited]) this.note(file, WORKING_TREE);
    for (const entry of pathsIn(log).map((item) => item.replace(/^\n/, ""))) {
      if (entry.startsWith("\x01")) this.commits.push(entry.slice(1));
      else this.note(entry, this.commits.length - 1);
    }
  }

  /** The commit that last changed this file; undefined if there is none. */
  commitOf(file: string): string | undefined {
    return this.commits[this.committed.get(file) ?? WORKING_TREE];
  }

  /** Of these files, the one that was committed last. */
  latestOf(files: string[]): string | undefined {
    return rankBy(files, (file) => -(this.committed.get(file) ?? this.commits.length))[0];
  }

  /** The files at or below these paths that were touched after the page's last commit, once for each time. */
  touchedSince(page: string, paths: string[]): string[] {
    const made = this.committed.get(page) ?? WORKING_TREE;
    return paths.flatMap((path) => this.changes.get(path)?.flatMap(([file, at]) => (at < made ? [file] : [])) ?? []);
  }

  /** Whether any of these files is not what it was at the page's last commit, line endings and modes aside. */
  differs(page: string, files: string[]): boolean {
    if (files.length === 0) return false;
    if (files.some((file) => this.untracked.has(file))) return true;
    const commit = this.commitOf(page) ?? "HEAD";
    const counts = git(this.root, [
      "diff",
      "--numstat",
      "--no-renames",
      "--ignore-cr-at-eol",
      commit,
      "--",
      ...new Set(files),
    ]);
    return /^(?!0\t0\t)./m.test(counts ?? "");
  }

  /** A file as it was at the page's last commit; null if it was not there. */
  textThen(page: string, file: string): string | null {
    const commit = this.commitOf(page);
    return commit
      ? (git(this.root, ["cat-file", "blob", `${commit}:./${file}`])?.replace(/^\ufeff|\r/g, "") ?? null)
      : null;
  }

  private note(file: string, at: number): void {
    if (at !== WORKING_TREE && !this.committed.has(file)) this.committed.set(file, at);
    for (let path = file; path !== "."; path = posix.dirname(path))
      remember(this.changes, path, () => []).push([file, at]);
  }
}
