import { spawnSync } from "node:child_process";
import { openProject } from "../../project/config.js";
import { InputError } from "../../support/errors.js";
import type { ExitCode, Registry } from "../command.js";

const INSTALL = `Install MkDocs 1.6 or later with one of these. Debian 12's own package is too old.
  python3 -m venv .venv && . .venv/bin/activate && pip install mkdocs-material "mkdocs>=1.6,<2"
  conda install -c conda-forge mkdocs-material "mkdocs>=1.6,<2"`;

function isTooOld(): boolean {
  return /version (?:0|1\.[0-5])\./.test(spawnSync("mkdocs", ["--version"], { encoding: "utf8" }).stdout);
}

function site(action: string): ExitCode {
  if (action !== "serve" && action !== "build") throw new InputError(`site takes serve or build, not "${action}"`);
  const { root } = openProject(process.cwd()).files;
  const { error, status } = spawnSync("mkdocs", action === "build" ? ["build", "--strict"] : ["serve"], {
    cwd: root,
    stdio: "inherit",
  });
  if (error) throw new InputError(`MkDocs was not found on the PATH. ${INSTALL}`);
  if (status !== 0 && isTooOld()) throw new InputError(`this MkDocs is too old. ${INSTALL}`);
  return status === 0 ? 0 : 1;
}

export function define({ command, finish }: Registry): void {
  command("site <serve|build>", "serve the site, or build it strictly, with MkDocs", "site serve").action((action) =>
    finish(site(action)),
  );
}
