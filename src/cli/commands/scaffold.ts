import { type NewOptions, newDigest } from "../../capture/folder/new-digest.js";
import { initProject } from "../../capture/init.js";
import { openProject } from "../../project/config.js";
import { InputError } from "../../support/errors.js";
import type { ExitCode } from "../main.js";
import type { Terminal } from "../terminal.js";

export function init(terminal: Terminal, { workflows = false }: { workflows?: boolean }): ExitCode {
  const { created, kept, hints } = initProject(openProject(process.cwd()).files.root, workflows);
  terminal.say(
    [...created.map((path) => `created ${path}`), ...kept.map((path) => `kept ${path}`), ...hints].join("\n"),
  );
  terminal.say('Next: "ncu-digest capture -- ./app", then "ncu-digest build".');
  return 0;
}

export async function create(
  terminal: Terminal,
  title: string,
  files: string[],
  options: NewOptions,
): Promise<ExitCode> {
  if (title.trim() === "" || /\.(?:csv|gz|ncu-rep)$/i.test(title))
    throw new InputError('the title comes first, as in: ncu-digest new "Blur at 1080p" blur.csv');
  const folder = await newDigest(openProject(process.cwd()), title.trim(), files, options);
  terminal.say(`created ${folder.path}\nWrite the question in its notes.md, then run "ncu-digest build".`);
  return 0;
}
