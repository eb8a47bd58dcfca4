import { openProject } from "../../project/config.js";
import { initProject } from "../../setup/init.js";
import type { ExitCode, Registry } from "../command.js";
import type { Terminal } from "../terminal.js";

function init(terminal: Terminal, { workflows = false }: { workflows?: boolean }): ExitCode {
  const { created, kept, hints } = initProject(openProject(process.cwd()).files.root, workflows);
  terminal.say(
    [...created.map((path) => `created ${path}`), ...kept.map((path) => `kept ${path}`), ...hints].join("\n"),
  );
  terminal.say('Next: "ncu-digest capture -- ./app", then "ncu-digest build".');
  return 0;
}

export function define({ command, terminal, finish }: Registry): void {
  command("init", "adopt this repository: find its folders and add the files that are missing", "init --workflows")
    .option("--workflows", "also add the GitHub workflows")
    .action((options) => finish(init(terminal, options)));
}
