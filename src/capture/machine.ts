import { spawnSync } from "node:child_process";
import { homedir, hostname } from "node:os";
import { quote } from "shlex";
import { git } from "../project/git.js";
import { InputError } from "../support/errors.js";
import { withoutHomesOrHosts } from "../support/privacy.js";
import { escapeRegExp } from "../support/text.js";

const SECRET = /^([\w-]*(?:token|secret|password|[_-]key)=).+/is;

function ask(program: string, args: string[], answer: RegExp): string | undefined {
  return answer.exec(spawnSync(program, args, { encoding: "utf8", timeout: 30_000 }).stdout ?? "")?.[1];
}

export function ncuVersion(): string {
  const version = ask("ncu", ["--version"], /Version (\d[\d.]*)/);
  if (version) return version;
  throw new InputError(
    "ncu was not found on the PATH. Install Nsight Compute (it comes with the CUDA Toolkit, often in /usr/local/cuda/bin), or try --dry-run.",
  );
}

/** Only queries: nothing here changes a setting of the GPU. */
export function softwareVersions(): { driver: string | undefined; cuda: string | undefined } {
  return {
    driver: ask("nvidia-smi", ["--query-gpu=driver_version", "--format=csv,noheader"], /^(\d[\d.]*)/),
    cuda: ask("nvcc", ["--version"], /release (\d[\d.]*)/) ?? ask("nvidia-smi", [], /CUDA Version: (\d[\d.]*)/),
  };
}

export function revision(root: string): { commit: string | undefined; dirty: boolean | undefined } {
  const commit = git(root, ["rev-parse", "--short=12", "HEAD"])?.trim();
  return { commit, dirty: commit ? Boolean(git(root, ["status", "--porcelain", "--untracked-files=no"])) : undefined };
}

export function shellLine(argv: string[]): string {
  return argv
    .map((argument) => (/^[\w./-]*\{(?:variant|workload)\}[\w./-]*$/.test(argument) ? argument : quote(argument)))
    .join(" ");
}

/** The command as it can be committed and typed again: without this folder's path, home folders, the host's name or secrets. */
export function reproducer(argv: string[]): string {
  const folder = (path: string): RegExp => new RegExp(`(?<![\\w./])${escapeRegExp(path)}(?![\\w.-])`, "g");
  const home = "\0";
  const portable = argv.map((argument) =>
    withoutHomesOrHosts(argument.replace(folder(process.cwd()), ".").replace(folder(homedir()), home), [
      hostname(),
    ]).replace(SECRET, "$1…"),
  );
  // The NUL forces single quotes, which are closed around the variable.
  return shellLine(portable).replaceAll(home, `'"$HOME"'`).replaceAll(`''"$HOME"`, '"$HOME"');
}
