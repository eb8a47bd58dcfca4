import { existsSync } from "node:fs";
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

export function hasNsys(): boolean {
  return !spawn.sync("nsys", ["--version"], { timeout: 30_000 }).error;
}

/** The driver's own device files, on a desktop or server, under WSL and on a Jetson. */
const DRIVER_FILES = ["/dev/nvidiactl", "/dev/dxg", "/dev/nvmap"];

export function hasDriver(): boolean {
  return DRIVER_FILES.some(existsSync) || gpuNames().length > 0;
}

/** In percent. */
const LEAST_BUSY = 90;

/** Whether a kernel is running on some GPU. Undefined where nvidia-smi cannot tell. */
export function isGpuBusy(): boolean | undefined {
  const loads = ask("nvidia-smi", ["--query-gpu=utilization.gpu", "--format=csv,noheader,nounits"], /^(\d.*)/s);
  return loads?.split("\n").some((load) => Number(load) >= LEAST_BUSY);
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
