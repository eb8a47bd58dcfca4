import { spawnSync } from "node:child_process";
import { openProject } from "../../project/config.js";
import { InputError } from "../../support/errors.js";
import type { ExitCode, Registry } from "../command.js";

const INSTALL =
  "Install it with one of: pip install mkdocs-material; conda install -c conda-forge mkdocs-material; apt install mkdocs-material";

function site(action: string): ExitCode {
  if (action !== "serve" && action !== "build") throw new InputError(`site takes serve or build, not "${action}"`);
  const { root } = openProject(process.cwd()).files;
  const { error, status } = spawnSync("mkdocs", action === "build" ? ["build", "--strict"] : ["serve"], {
    cwd: root,
    stdio: "inherit",
  });
  if (error) throw new InputError(`MkDocs was not found on the PATH. ${INSTALL}`);
  return status === 0 ? 0 : 1;
}

export function define({ command, finish }: Registry): void {
  command("site <serve|build>", "serve the site, or build it strictly, with MkDocs", "site serve").action((action) =>
    finish(site(action)),
  );
}
