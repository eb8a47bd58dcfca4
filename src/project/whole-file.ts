// A file is written under a hidden name and then renamed, so it is replaced whole or not at all.
// There is no fsync, which would be most of a large build's time.
import { appendFileSync, chmodSync, existsSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError, systemCode } from "../support/errors.js";

const NO_ROOM = ["ENOSPC", "EDQUOT", "EFBIG"];

export function writeFailure(error: unknown, name: string): InputError {
  const code = systemCode(error);
  if (code === undefined) throw error;
  return new InputError(`could not be written (${code})${NO_ROOM.includes(code) ? "; free some space" : ""}`, name);
}

/** A file in the making. Its target is untouched until `finish`. */
export class Draft {
  private readonly target: string;
  private readonly temporary: string;

  constructor(
    path: string,
    private readonly name = path,
  ) {
    this.target = existsSync(path) ? realpathSync(path) : path;
    this.temporary = join(dirname(this.target), `.ncu-digest-${crypto.randomUUID()}.tmp`);
  }

  /** Unlike a single `write`, appendFileSync goes on after a short one, and so meets the error. */
  append(content: string | Uint8Array): void {
    this.checked(() => appendFileSync(this.temporary, content));
  }

  finish(): void {
    this.checked(() => {
      if (existsSync(this.target)) chmodSync(this.temporary, statSync(this.target).mode);
      renameSync(this.temporary, this.target);
    });
  }

  discard(): void {
    rmSync(this.temporary, { force: true });
  }

  private checked(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.discard();
      throw writeFailure(error, this.name);
    }
  }
}

/** `name` is what an error calls the file. */
export function writeWhole(path: string, content: string | Uint8Array, name = path): void {
  const draft = new Draft(path, name);
  draft.append(content);
  draft.finish();
}
