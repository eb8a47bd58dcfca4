import { spawnSync } from "node:child_process";
import { git } from "../project/git.js";
import { InputError } from "../support/errors.js";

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
