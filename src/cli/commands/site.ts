import { spawnSync } from "node:child_process";
import { openProject } from "../../project/config.js";
import { InputError } from "../../support/errors.js";
import type { ExitCode, Registry } from "../command.js";
import type { Terminal } from "../terminal.js";

const INSTALL = `Install MkDocs 1.6 or later with one of these. Debian 12's own package is too old.
  python3 -m venv .venv && . .venv/bin/activate && pip install mkdocs-material "mkdocs>=1.6,<2"
  conda install -c conda-forge mkdocs-material "mkdocs>=1.6,<2"`;

function isTooOld(): boolean {
  return /version (?:0|1\.[0-5])\./.test(spawnSync("mkdocs", ["--version"], { encoding: "utf8" }).stdout);
}

async function site(terminal: Terminal, action: string): Promise<ExitCode> {
  if (!["serve", "build", "pages"].includes(action))
    throw new InputError(`site takes serve, build or pages, not "${action}"`);
  const project = openProject(process.cwd());
  if (action === "pages") {
    const { sitePages } = await import("../../build/site-pages.js");
    terminal.print(`${JSON.stringify(await sitePages(project))}\n`);
    return 0;
  }
  const { error, status } = spawnSync("mkdocs", action === "build" ? ["build", "--strict"] : ["serve"], {
    cwd: project.files.root,
    stdio: "inherit",
    // The hook calls this same program back, wherever it is installed.
    env: { ...process.env, NCU_DIGEST_COMMAND: JSON.stringify([process.execPath, process.argv[1]]) },
  });
  if (error) throw new InputError(`MkDocs was not found on the PATH. ${INSTALL}`);
  if (status !== 0 && isTooOld()) throw new InputError(`this MkDocs is too old. ${INSTALL}`);
  return status === 0 ? 0 : 1;
}

export function define({ command, terminal, finish }: Registry): void {
  command(
    "site <serve|build|pages>",
    "serve the site or build it strictly, with MkDocs; or print as JSON the pages that the hook adds",
    "site serve",
  ).action(async (action) => finish(await site(terminal, action)));
}
