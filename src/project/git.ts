import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../support/errors.js";

/** Git's output, or null if it failed or is not installed. */
export function git(
  cwd: string,
  args: string[],
  options: { input?: string; env?: NodeJS.ProcessEnv } = {},
): string | null {
  const { status, stdout } = spawnSync("git", ["--literal-pathspecs", ...args], {
    cwd,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    ...options,
  });
  return status === 0 ? stdout : null;
}

export function pathsIn(output: string | null): string[] {
  return output?.split("\0").filter(Boolean) ?? [];
}

/** Where this branch left `ref`, so that later work on `ref` does not count as a change here. */
export function forkPoint(root: string, ref: string): string {
  const commit = git(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`])?.trim();
  if (!commit)
    throw new InputError(
      `Git knows no commit "${ref}" here. In CI, check out with fetch-depth: 0 and name it like origin/main.`,
    );
  return git(root, ["merge-base", commit, "HEAD"])?.trim() ?? commit;
}

export function untracked(root: string, below: string[] = []): string[] {
  return pathsIn(git(root, ["ls-files", "--others", "--exclude-standard", "-z", "--", ...below]));
}

/** Files that differ from the commit, uncommitted and untracked ones included. */
export function changedSince(root: string, commit: string): string[] {
  return [
    ...pathsIn(git(root, ["diff", "--name-only", "--no-renames", "--relative", "-z", commit, "--"])),
    ...untracked(root),
  ];
}

/** Copies paths of a commit into `scratch` through an index of its own, and returns the project's root there. */
export function exportPaths(
  root: string,
  commit: string,
  below: string[],
  isWanted: (path: string) => boolean,
  scratch: string,
): string {
  const env = { ...process.env, GIT_INDEX_FILE: join(scratch, "index") };
  const target = join(scratch, "tree");
  const copy = join(target, git(root, ["rev-parse", "--show-prefix"])?.trim() ?? "");
  mkdirSync(copy, { recursive: true });
  git(root, ["read-tree", commit], { env });
  const input = pathsIn(git(root, ["ls-files", "-z", "--", ...below], { env }))
    .filter(isWanted)
    .join("\0");
  git(root, ["checkout-index", "-z", "--stdin", `--prefix=${target}/`], { env, input });
  return copy;
}

/** The commit that last changed this line; null if it is not committed. */
export function commitOfLine(root: string, path: string, line: number): string | null {
  const blame = git(root, ["blame", "--porcelain", "-w", "-L", `${line},${line}`, "--", path]);
  return /^(?!0+ )[\da-f]+/.exec(blame ?? "")?.[0] ?? null;
}

/** Those of the files and folders that the commit has. */
export function pathsAt(root: string, commit: string, wanted: string[]): string[] {
  return pathsIn(git(root, ["ls-tree", "--name-only", "-z", commit, "--", ...wanted]));
}

/** The text files that hold this text, other than those that Git ignores. */
export function filesHolding(root: string, text: string): string[] {
  return pathsIn(git(root, ["grep", "--untracked", "-IlFz", "-e", text]));
}

/** What the remote calls its default; else the one of the usual names that exists; else the current branch. */
export function defaultBranch(root: string): string {
  const short = (name: string): string | undefined => git(root, ["symbolic-ref", "--short", name])?.trim();
  const usual = ["remotes/origin", "heads"]
    .flatMap((place) => ["main", "master", "trunk"].map((name) => ({ name, ref: `refs/${place}/${name}` })))
    .find(({ ref }) => git(root, ["show-ref", "--verify", ref]) !== null);
  return short("refs/remotes/origin/HEAD")?.replace(/^origin\//, "") ?? usual?.name ?? short("HEAD") ?? "main";
}
