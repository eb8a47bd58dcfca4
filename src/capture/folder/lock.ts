import { createHash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { systemCode } from "../../support/errors.js";

const RETRY_MS = 200;
const held = new Set<string>();

function releaseAll(): void {
  for (const path of held) rmSync(path, { force: true });
}

function isAlive(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * Takes a data folder for the rest of this process, unless a living one has it. The lock lies outside the project, so
 * that one left by a killed capture is never committed.
 */
export function tryLock(absoluteFolder: string): boolean {
  const name = createHash("sha256").update(`${process.getuid?.()} ${absoluteFolder}`).digest("hex").slice(0, 24);
  const path = join(tmpdir(), `ncu-digest-${name}.lock`);
  try {
    writeFileSync(path, String(process.pid), { flag: "wx" });
  } catch (error) {
    if (systemCode(error) !== "EEXIST") throw error;
    if (isHeld(path)) return false;
    rmSync(path, { force: true });
    return tryLock(absoluteFolder);
  }
  if (held.size === 0) process.once("exit", releaseAll);
  held.add(path);
  return true;
}

/** A lock that is still empty, or has just gone, is looked at again later. */
function isHeld(path: string): boolean {
  try {
    const pid = Number(readFileSync(path, "utf8"));
    return pid === 0 || isAlive(pid);
  } catch {
    return true;
  }
}

/** Two captures into one folder would number their runs alike, and disturb each other's times. */
export async function awaitLock(absoluteFolder: string, onWait: () => void): Promise<void> {
  if (tryLock(absoluteFolder)) return;
  onWait();
  while (!tryLock(absoluteFolder)) await setTimeout(RETRY_MS);
}
