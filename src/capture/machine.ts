import spawn from "cross-spawn";
import { git } from "../project/git.js";
import { InputError } from "../support/errors.js";

export interface Machine {
  ncu: string;
  driver: string | undefined;
  cuda: string | undefined;
  commit: string | undefined;
  dirty: boolean | undefined;
}

function ask(program: string, args: string[], answer: RegExp): string | undefined {
  const { status, stdout } = spawn.sync(program, args, { encoding: "utf8", timeout: 30_000 });
  return status === 0 ? answer.exec(stdout)?.[1] : undefined;
}

/** Throws if there is no ncu. */
export function ncuVersion(): string {
  const version = ask("ncu", ["--version"], /Version (\d[\d.]*)/);
  if (version) return version;
  throw new InputError(
    "ncu was not found on the PATH. Install Nsight Compute (it comes with the CUDA Toolkit, often in /usr/local/cuda/bin), or try --dry-run.",
  );
}

/** Only queries: nothing here changes a setting of the GPU. */
export function describeMachine(root: string): Machine {
  const commit = git(root, ["rev-parse", "--short=12", "HEAD"])?.trim();
  return {
    ncu: ncuVersion(),
    driver: ask("nvidia-smi", ["--query-gpu=driver_version", "--format=csv,noheader"], /^(\d[\d.]*)/),
    cuda: ask("nvcc", ["--version"], /release (\d[\d.]*)/) ?? ask("nvidia-smi", [], /CUDA Version: (\d[\d.]*)/),
    commit,
    dirty: commit ? Boolean(git(root, ["status", "--porcelain", "--untracked-files=no"])) : undefined,
  };
}

/** Empty where nvidia-smi cannot tell, as on a Jetson. */
export function gpuNames(): string[] {
  const names = ask("nvidia-smi", ["--query-gpu=name", "--format=csv,noheader"], /^([A-Za-z].*)/s);
  return names?.trim().split(/\r?\n/) ?? [];
}

export function areTracked(root: string, paths: string[]): boolean {
  return paths.length === 0 || git(root, ["ls-files", "--error-unmatch", "--", ...paths]) !== null;
}
